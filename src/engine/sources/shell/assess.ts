import type { Rating } from '../../conversation/events.ts';
import { riskiest } from '../../safety/levels.ts';
import type { Surroundings } from '../../safety/surroundings.ts';
import type { Action } from '../../tools/tool.ts';
import { forwardSlashes } from '../files/disk-view.ts';
import { shellName } from './shell.ts';

const UNRATED: Rating = { level: 'high', reason: { code: 'powershell' } };

/** Rates a command for this machine's shell. */
export async function assessCommand(
  command: string,
  cwd: string,
  surroundings: Surroundings,
  shell = shellName(),
): Promise<Omit<Action, 'run'>> {
  const { rateCommand } = await import('../../safety/commands/rate.ts');
  const { parts, ...rating } = rateCommand(command, forwardSlashes(cwd), surroundings);
  const proposal = { kind: 'command', command, cwd } as const;
  if (shell !== 'PowerShell') return { rating, parts, proposal };
  // Read as bash, it proves nothing harmless. What it shows to be worse still counts.
  return { rating: riskiest(UNRATED, [rating]), parts: [UNRATED, ...parts], proposal };
}
