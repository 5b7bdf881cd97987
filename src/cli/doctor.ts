import { parseArgs } from 'node:util';
import { createBelay } from '../belay.ts';
import { untranslated } from '../engine/conversation/translate.ts';
import { defaultPorts } from '../engine/default-ports.ts';
import { runDoctor } from '../engine/doctor/doctor.ts';
import type { Finding, Fix } from '../engine/doctor/finding.ts';
import { entryOf, summaryOf, versions } from '../engine/doctor/report.ts';
import { EXIT, NEXT_STEPS, USER_CONFIG } from './exit.ts';
import { commandOptions } from './host.ts';

const OPTIONS = { json: { type: 'boolean' }, host: { type: 'string', multiple: true } } as const;

function stepFor({ fix, name }: Finding): string | undefined {
  const steps: Partial<Record<Fix, string>> = {
    ...NEXT_STEPS,
    model: `Name another in BELAY_MODEL, or in "model" or "models" of ${USER_CONFIG}.`,
    settings: `Change it in ${USER_CONFIG}, or in the .belay/config.json of the project.`,
    // Only in this form does ssh take a port.
    connect: `Try it with: ssh ${name?.includes(':') ? 'ssh://' : ''}${name}`,
  };
  return fix && steps[fix];
}

function printText(finding: Finding): void {
  console.log(entryOf(finding, stepFor(finding), untranslated));
}

function printJson(finding: Finding): void {
  console.log(JSON.stringify({ ...finding, fix: stepFor(finding) }));
}

export async function doctor(args: string[]): Promise<number> {
  const { json, host: hosts } = parseArgs({ args, options: OPTIONS }).values;
  const folders = [process.cwd()];
  if (!json) console.log(`${versions()}\n`);
  const findings = await runDoctor({
    start: (own) => createBelay({ ...commandOptions({}), folders: () => folders, ...own }),
    folders,
    hosts,
    ripgrep: defaultPorts().ripgrep,
    onFinding: json ? printJson : printText,
  });
  if (!json) console.log(`\n${summaryOf(findings, untranslated)}`);
  return findings.every(({ status }) => status === 'ok') ? EXIT.finished : EXIT.failed;
}
