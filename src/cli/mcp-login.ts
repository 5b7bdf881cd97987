import { visible } from '../engine/conversation/visible.ts';
import { EXIT, UsageError } from './exit.ts';
import { withBelay } from './host.ts';

export async function login([name, ...rest]: string[]): Promise<number> {
  if (!name || rest.length > 0) throw new UsageError("belay mcp login takes one server's name.");
  return withBelay({}, async ({ mcp }) => {
    const { state, fault, tools } = await mcp.signIn(name);
    if (state !== 'ready') throw new Error(`${name} is down. ${fault}`);
    console.log(visible(`${name} is ready, with ${tools} ${tools === 1 ? 'tool' : 'tools'}.`));
    return EXIT.finished;
  });
}
