// From what a command has written to a terminal, to what the user saw there.
import { withoutEscapes } from '../../engine/sources/shell/plain-text.ts';

/** A progress bar writes its line over and over, and only the last time counts. */
function lastWritten(line: string): string {
  const shown = line.split('\r').findLast((part) => part !== '') ?? '';
  return shown.replace(/(?!\t)\p{Cc}/gu, '').trimEnd();
}

/** With `isCut`, it starts anywhere: within an escape code, or a secret that masking would miss. */
export function screenText(output: string, isCut: boolean): string {
  const whole = isCut ? output.slice(output.search(/[\r\n]/) + 1) : output;
  return withoutEscapes(whole).split('\n').map(lastWritten).join('\n').trimEnd();
}
