import { visible } from '../engine/conversation/visible.ts';
import { EXIT, UsageError } from './exit.ts';
import { withBelay } from './host.ts';

export async function api([verb, name, ...rest]: string[]): Promise<number> {
  if (verb !== 'login' || !name || rest.length > 0) {
    throw new UsageError("belay api login takes one API's name.");
  }
  return withBelay({}, async ({ inventory }) => {
    await inventory.askSecrets(name);
    const source = (await inventory.sources()).find(
      (each) => ['api', 'agent'].includes(each.kind) && each.name === name,
    );
    if (source?.state !== 'ready') throw new Error(`${name} is ${source?.state}. ${source?.fault}`);
    const count = source.tools.length;
    console.log(visible(`${name} is ready, with ${count} ${count === 1 ? 'tool' : 'tools'}.`));
    return EXIT.finished;
  });
}
