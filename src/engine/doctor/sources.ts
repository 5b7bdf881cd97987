// MCP servers, APIs, scripts, forms and remote agents. The inventory lists none that lacks trust.
import { setTimeout as sleep } from 'node:timers/promises';
import type { SourceState } from '../agent/inventory.ts';
import { unlessAborted } from '../waiting.ts';
import type { Subject, Verdict, Visit } from './finding.ts';
import type { Patient } from './patient.ts';

const POLL_MS = 200;

function judge({ t }: Visit, source: SourceState): Verdict {
  const { state, tools, fault = '', mistakes = [], file, line } = source;
  if (state === 'off') return { status: 'ok', text: t('Switched off.') };
  if (state === 'ready') return { status: 'ok', text: t('Ready. Tools: {0}.', tools.length) };
  // `checkConfig` spells the mistakes out.
  const isMistaken = mistakes.some(({ message }) => fault.includes(message));
  const text = isMistaken ? t('It is down, because of a mistake in its file.') : fault;
  return { status: 'failed', text, file, line, fix: 'edit' };
}

export async function checkSources(visit: Visit, { inventory }: Patient): Promise<void> {
  const { signal, check } = visit;
  const verdicts = new Map<string, PromiseWithResolvers<Verdict>>();
  const checks: Promise<void>[] = [];

  /** Starts a source's check when it is first listed. The check ends with the verdict. */
  function verdictFor(subject: Subject, file?: string): PromiseWithResolvers<Verdict> {
    const key = [subject.area, subject.name, file].join();
    const known = verdicts.get(key);
    if (known) return known;
    const verdict = Promise.withResolvers<Verdict>();
    verdicts.set(key, verdict);
    checks.push(check(subject, () => verdict.promise));
    return verdict;
  }

  async function follow(): Promise<void> {
    while (!signal.aborted) {
      const sources = await inventory.sources();
      for (const source of sources) {
        if (source.kind === 'own') continue;
        const verdict = verdictFor({ area: source.kind, name: source.name }, source.file);
        if (source.state !== 'starting') verdict.resolve(judge(visit, source));
      }
      if (sources.every(({ state }) => state !== 'starting')) return;
      await sleep(POLL_MS);
    }
  }

  try {
    await unlessAborted(follow(), signal);
  } catch (error) {
    // At the time limit, the sources that are still starting say so in their own checks.
    const isReported = signal.aborted && checks.length > 0;
    if (!isReported) await check({ area: 'config' }, () => Promise.reject(error));
  }
  await Promise.all(checks);
}
