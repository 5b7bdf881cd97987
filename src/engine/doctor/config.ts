import type { LoadedConfig } from '../config/load.ts';
import type { Finding, Visit } from './finding.ts';
import type { Patient } from './patient.ts';

const AREA = { area: 'config' } as const;

function waitingForTrust({ verdictOn }: Visit, { trust }: LoadedConfig): Finding[] {
  return [...Map.groupBy(trust.waiting, ({ source }) => source)].map(([file, entries]) => {
    const keys = entries.map(({ key }) => key).join(', ');
    return {
      ...AREA,
      ...verdictOn({ code: 'untrusted', args: { keys } }),
      status: 'warning',
      file,
    };
  });
}

/** `config` is absent if it cannot be used. `sources` settles once all tools are known. */
export async function checkConfig(
  visit: Visit,
  { inventory }: Patient,
  config: LoadedConfig | undefined,
  sources: Promise<void> | undefined,
): Promise<void> {
  const { t, signal, check, report } = visit;
  const said = new Set<string>();

  async function reportMistakes(): Promise<undefined> {
    for (const { file, line, message, mild } of await inventory.mistakes()) {
      const key = [file, line, message].join();
      if (said.has(key)) continue;
      said.add(key);
      const more = t('Until this is mended, no model, tool or group of hosts can be checked.');
      const text = config ? message : `${message}\n${more}`;
      report({ ...AREA, status: mild ? 'warning' : 'failed', text, file, line, fix: 'edit' });
    }
  }

  if (config) waitingForTrust(visit, config).forEach(report);
  await check(AREA, reportMistakes);
  await sources;
  if (!config || signal.aborted) return;
  // Only now can a skill be said to need a tool that is not there.
  await check(AREA, async () => {
    await reportMistakes();
    if (said.size > 0) return undefined;
    return { status: 'ok', text: t('No mistake in the settings, rules and skills.') };
  });
}
