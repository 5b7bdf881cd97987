// Findings as text, to paste into a bug report.
import manifest from '../../../package.json' with { type: 'json' };
import type { Translate } from '../conversation/translate.ts';
import { visible } from '../conversation/visible.ts';
import { type Finding, placeOf, titleOf } from './finding.ts';

const MARKS = { ok: '✓', warning: '!', failed: '✗' };

export function versions(): string {
  const { platform, arch } = process;
  return `Belay ${manifest.version}, Node ${process.versions.node}, ${platform} ${arch}`;
}

/** `step` is its fix, in the host's words. */
export function entryOf(finding: Finding, step: string | undefined, t: Translate): string {
  const head = `${MARKS[finding.status]} ${titleOf(finding, t)}: ${finding.text}`;
  // A mistake in a file already starts with the file's name.
  const place = !finding.text.startsWith(`${finding.file} `) && placeOf(finding);
  const lines = [head, place, step && `→ ${step}`].filter(Boolean);
  return visible(lines.join('\n')).replaceAll('\n', '\n    ');
}

export function summaryOf(findings: Finding[], t: Translate): string {
  const faults = findings.filter(({ status }) => status !== 'ok').length;
  return faults === 0 ? t('All is well.') : t('To mend: {0} of {1}.', faults, findings.length);
}
