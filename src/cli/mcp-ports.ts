// The command line's side of MCP sign-ins: a file of secrets, the browser and the terminal.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readJsoncFile } from '../engine/config/jsonc-file.ts';
import { belayHome } from '../engine/config/load.ts';
import { visible } from '../engine/conversation/visible.ts';
import type { Ports } from '../engine/ports.ts';
import { hasTerminal, readLine, readSecret } from './terminal.ts';

const OPENERS: Record<string, string[]> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

const vaultPath = (): string => join(belayHome(), 'secrets.json');

function readVault(): Record<string, string> {
  return (readJsoncFile(vaultPath())?.value ?? {}) as Record<string, string>;
}

export const mcpPorts: Pick<Ports, 'vault' | 'browser' | 'askValue'> = {
  vault: {
    get: async (key) => readVault()[key],
    async set(key, value) {
      const { writeWhole } = await import('../engine/write-whole.ts');
      mkdirSync(dirname(vaultPath()), { recursive: true, mode: 0o700 });
      const text = JSON.stringify({ ...readVault(), [key]: value }, null, 2);
      writeWhole(vaultPath(), text, { mode: 0o600 });
    },
  },

  browser: {
    reach: async (url) => url,
    async open(url) {
      console.error(`Sign in at ${url}`);
      const { BROWSER } = process.env;
      const [program = 'xdg-open', ...args] = BROWSER
        ? [BROWSER]
        : (OPENERS[process.platform] ?? []);
      const { spawn } = await import('node:child_process');
      // Without a browser, the line above is enough.
      spawn(program, [...args, url], { stdio: 'ignore', detached: true })
        .on('error', () => {})
        .unref();
    },
  },

  async askValue({ server, label, password, options }, signal) {
    if (!hasTerminal()) return undefined;
    const choices = options ? ` (${options.join(', ')})` : '';
    const question = visible(`${server} needs "${label}"${choices}: `);
    return (password ? readSecret : readLine)(question, signal).catch(() => undefined);
  },
};
