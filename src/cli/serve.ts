import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { readJsoncFile } from '../engine/config/jsonc-file.ts';
import { belayHome } from '../engine/config/load.ts';
import { defaultPorts } from '../engine/default-ports.ts';
import { errorText } from '../engine/conversation/messages.ts';
import { visible } from '../engine/conversation/visible.ts';
import { engineOptions, startServer } from '../server/server.ts';
import { type Settings, settingsOf } from '../server/settings.ts';
import { EXIT, UsageError } from './exit.ts';
import { withBelay } from './host.ts';
import { portIn } from './port.ts';
import { endSignal } from './signals.ts';

const FLAGS = { config: { type: 'string' }, port: { type: 'string' } } as const;

function readSettings({ config, port }: { config?: string; port?: string }): Settings {
  const path = config === undefined ? join(belayHome(), 'server.json') : resolve(config);
  const file = readJsoncFile(path);
  if (!file && config !== undefined) throw new UsageError(`There is no file ${path}.`);
  const settings = settingsOf(path, file ?? {});
  return port === undefined ? settings : { ...settings, port: portIn(port) };
}

function writeLog(error: string | Error): void {
  console.error(new Date().toISOString(), visible(errorText(error)));
}

export async function serve(args: string[]): Promise<number> {
  const settings = readSettings(parseArgs({ args, options: FLAGS }).values);
  // A user's turn must not put questions to the operator's terminal or browser.
  const { signIn, askValue, browser } = defaultPorts();
  const log = { info: () => {}, warn: writeLog, error: writeLog };
  const options = { ...engineOptions(settings), signIn, askValue, browser, log };
  return withBelay(
    {},
    async (belay) => {
      const { url, token, close } = await startServer(belay, settings);
      const signalled = once(endSignal(), 'abort');
      console.log(`Listening at ${url}`);
      if (token) console.log(`Token: ${token}`);
      await signalled;
      await close();
      return EXIT.finished;
    },
    options,
  );
}
