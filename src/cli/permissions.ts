import { parseArgs } from 'node:util';
import { visible } from '../engine/conversation/visible.ts';
import { EXIT, UsageError } from './exit.ts';
import { withBelay } from './host.ts';

export async function permissions(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: { revoke: { type: 'string' } } });
  return withBelay({}, async (belay) => {
    if (values.revoke !== undefined && !(await belay.revokeRule(values.revoke))) {
      throw new UsageError(`There is no rule ${values.revoke}.`);
    }
    const config = belay.config();
    const configured = Object.entries(config.permissions).flatMap(([effect, patterns]) =>
      patterns.map((pattern) => `settings  ${effect.padEnd(5)}  ${pattern}`),
    );
    const standing = (await belay.standingRules()).map(({ id, pattern, title }) => {
      return `${id}  allow  ${pattern}  (in ${title === null ? 'this workspace' : `"${title}"`})`;
    });
    console.log(visible([`Safety: ${config.safety}`, ...configured, ...standing].join('\n')));
    return EXIT.finished;
  });
}
