import { posix } from 'node:path';
import * as z from 'zod';
import type { Rating } from '../../../conversation/events.ts';
import { rateCommand } from '../../../safety/commands/rate.ts';
import type { CommandPart } from '../../../safety/commands/verdict.ts';
import { ELSEWHERE } from '../../../safety/elsewhere.ts';
import { readsAsRoot } from '../../../safety/root.ts';
import { defineTool, type Tool } from '../../../tools/tool.ts';
import { checkCommand, DEFAULT_SECONDS, timeoutSeconds } from '../../shell/limits.ts';
import type { Reach } from '../reach.ts';
import { checkDistinct } from './distinct.ts';
import { Job } from './job.ts';
import { fanOut, rollOut, tryFirst } from './strategies.ts';

const parameters = z.strictObject({
  hosts: z.array(z.string()).min(1).describe('Names or patterns; ["*"] for all'),
  command: z.string().describe('The whole command line; sudo works'),
  timeout: timeoutSeconds,
});

export function sshExecute(reach: Reach): Tool {
  return defineTool({
    name: 'ssh_execute',
    category: 'ssh',
    risk: 'medium',
    description:
      'Run a command over SSH, with no terminal or input. Give several hosts in one call, to see ' +
      `which differ. The hosts: ${reach.describe()}.`,
    parameters,
    async prepare({ hosts: names, command, timeout }, context, call) {
      checkCommand(command);
      const [triedOn] = call.hosts.keys();
      // After the first host, the names are those of hosts, even if a group is named like one.
      const hosts = triedOn === undefined ? reach.resolve(names) : names;
      const { parts, ...rating } = rateCommand(command, ELSEWHERE.home, ELSEWHERE);
      const reads = rating.level === 'safe' || readsAsRoot(parts);
      if (!reads) checkDistinct(hosts);
      const plan = {
        hosts,
        command,
        reads,
        states: call.hosts,
        seconds: timeout ?? DEFAULT_SECONDS,
        sudo: parts.some(isSudo),
      };
      return {
        rating: withTilde(rating, command),
        parts,
        proposal: { kind: 'command', command, cwd: '~', hosts, triedOn },
        async run(run) {
          const job = new Job(plan, reach, context, run);
          if (reads) return fanOut(job);
          // Keys and passwords are asked for now, so that no prompt comes up in mid-rollout.
          await Promise.all(hosts.map((host) => job.connected(host)));
          if (triedOn !== undefined || hosts.length === 1) return rollOut(job);
          return tryFirst(job, { hosts: hosts.slice(1), command, timeout });
        },
      };
    },
  });
}

/** The rating takes a made-up path for the home folder, which the user must not be shown. */
function withTilde(rating: Rating, command: string): Rating {
  const { code, args } = rating.reason;
  const path = String(args?.path);
  const { home } = ELSEWHERE;
  if (!`${path}/`.startsWith(`${home}/`) || command.includes(home)) return rating;
  return { ...rating, reason: { code, args: { ...args, path: path.replace(home, '~') } } };
}

function isSudo({ words, elsewhere }: CommandPart): boolean {
  return !elsewhere && posix.basename(words?.[0] ?? '') === 'sudo';
}
