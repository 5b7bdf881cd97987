// Rates a command line without running any of it.
import { riskiest } from '../levels.ts';
import type { Surroundings } from '../surroundings.ts';
import { withBoundedLooks } from './looks.ts';
import { type Line, note, type Place, TooComplex } from './shell/place.ts';
import { freshScope } from './shell/scope.ts';
import { withoutMarks } from './shell/values.ts';
import { walkScript } from './shell/walk.ts';
import type { CommandPart, CommandVerdict } from './verdict.ts';

/** As much as Linux lets one argument have. */
const MAX_LENGTH = 131_072;

export function rateCommand(
  command: string,
  cwd: string,
  surroundings: Surroundings,
): CommandVerdict {
  const parts: CommandPart[] =
    command.length > MAX_LENGTH
      ? [{ level: 'refused', reason: { code: 'too-large', args: { limit: MAX_LENGTH } } }]
      : findParts(command, cwd, withBoundedLooks(surroundings));
  const [first = { level: 'safe', reason: { code: 'runs-nothing' } } as const] = parts;
  const { level, reason } = riskiest(first, parts);
  return { level, reason, parts };
}

function findParts(command: string, cwd: string, surroundings: Surroundings): CommandPart[] {
  const line: Line = { parts: [], steps: 0, uncalled: new Map(), walk: walkScript };
  const place: Place = { line, surroundings, scope: freshScope(cwd), depth: 0 };
  // Bash drops a NUL or stops at it, depending on how it is given the command.
  if (command.includes('\0')) note(place, 'unparseable', command);
  try {
    walkScript(withoutMarks(command.replaceAll('\0', '')), place);
    for (const rateBody of line.uncalled.values()) rateBody?.();
  } catch (error) {
    // What was not reached could be anything, so it must not become a matter of approval.
    if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
    line.parts.push({ level: 'refused', reason: { code: 'too-complex' } });
  }
  return line.parts;
}
