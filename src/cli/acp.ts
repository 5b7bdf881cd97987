import { Readable, Writable } from 'node:stream';
import { parseArgs } from 'node:util';
import { ndJsonStream } from '@agentclientprotocol/sdk';
import { serveAcp } from '../server/acp/serve.ts';
import { EXIT } from './exit.ts';
import { commandOptions, SAFETY_OPTIONS } from './host.ts';
import { explain } from './printer.ts';
import { endSignal } from './signals.ts';

const OPTIONS = { ...SAFETY_OPTIONS, model: { type: 'string' } } as const;

export async function acp(args: string[]): Promise<number> {
  const { values } = parseArgs({ args, options: OPTIONS });
  if (process.stdin.isTTY) console.error('This is for an editor to start. See docs/extending.md.');
  const common = commandOptions(values);
  const engine = { ...common, flags: { ...common.flags, model: values.model } };

  // Standard output is the protocol's alone, whatever a library may log.
  globalThis.console = new console.Console(process.stderr);
  const input = Readable.toWeb(process.stdin) as ReadableStream<Uint8Array>;
  await serveAcp(
    ndJsonStream(Writable.toWeb(process.stdout), input),
    { engine, explain },
    endSignal(),
  );
  process.stdin.destroy();
  return EXIT.finished;
}
