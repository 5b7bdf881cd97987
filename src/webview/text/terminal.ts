// oxlint-disable-next-line no-control-regex
const ESCAPE_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))/g;

/** Output as a terminal would leave it: no colour codes, and a progress bar's last state only. */
export function plainOutput(output: string): string {
  return output
    .replace(ESCAPE_SEQUENCE, '')
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')
    .trimEnd();
}
