// code-server on loopback, with a home, settings and extensions of its own under one folder.
import { execFile, spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { codeServer, root } from '../../scripts/programs.mjs';
import { linkBuiltIns } from './vscode-built-in.ts';

/** The workbench's files and their compiled code, which are much of a start. */
export const BROWSER_CACHE = join(root, '.tools', 'browser-cache');
const PORT = 18377;

/** The browser's cache goes by the port, so the same is taken each time, unless it is in use. */
export async function usualPort() {
  const probe = createServer().listen(PORT, '127.0.0.1');
  const isFree = await once(probe, 'listening').then(
    () => true,
    () => false,
  );
  await new Promise((resolve) => probe.close(resolve));
  return isFree ? PORT : 0;
}

function folderOptions(folder) {
  return [
    `--user-data-dir=${join(folder, 'data')}`,
    `--extensions-dir=${join(folder, 'extensions')}`,
  ];
}

function environment(folder, extra = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(BELAY|OPENAI|XDG|VSCODE|VITEST)_|_PROXY$|^NODE_/i.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    PATH: `${dirname(process.execPath)}:${process.env.PATH}`,
    HOME: join(folder, 'home'),
    EXTENSIONS_GALLERY: '{}',
    BELAY_LOCAL_SERVERS: 'none',
    AWS_EC2_METADATA_DISABLED: 'true',
    ...extra,
  };
}

/** VS Code installs each VSIX once. Later windows get a copy of what it made of it. */
export async function installExtension(folder, vsix) {
  const cache = join(root, '.tools', 'installed-vsix');
  const installed = join(cache, hash('sha256', readFileSync(vsix)));
  const extensions = join(folder, 'extensions');
  if (existsSync(installed)) return cpSync(installed, extensions, { recursive: true });

  const args = [...folderOptions(folder), '--install-extension', vsix];
  await promisify(execFile)(codeServer(), args, { env: environment(folder) });
  rmSync(cache, { recursive: true, force: true });
  cpSync(extensions, join(cache, 'partial'), { recursive: true });
  renameSync(join(cache, 'partial'), installed);
}

/** Port 0 picks a free one. */
export async function startServer(folder, options) {
  const { port, env, workspaceTrust, forwardsPorts, builtIn, language = 'en' } = options;
  const args = [
    ...folderOptions(folder),
    ...(builtIn ? [`--builtin-extensions-dir=${linkBuiltIns(folder, builtIn)}`] : []),
    `--bind-addr=127.0.0.1:${port}`,
    `--locale=${language}`,
    '--auth=none',
    '--disable-telemetry',
    '--disable-update-check',
    ...(workspaceTrust ? [] : ['--disable-workspace-trust']),
    ...(forwardsPorts ? [] : ['--disable-proxy']),
    '--ignore-last-opened',
  ];
  // In a group of its own, so that its extension hosts end with it.
  const child = spawn(codeServer(), args, { env: environment(folder, env), detached: true });
  const exited = once(child, 'exit');
  const kill = () => {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
  };
  process.once('exit', kill);

  let output = '';
  const listening = new Promise((resolve, reject) => {
    const read = (chunk) => {
      output += chunk;
      const found = /listening on http:\/\/127\.0\.0\.1:(\d+)/.exec(output);
      if (found) resolve(Number(found[1]));
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    exited.then(() => reject(new Error(`code-server did not start:\n${output}`)), reject);
  });

  return {
    port: await listening,
    async stop() {
      process.off('exit', kill);
      kill();
      await exited;
    },
  };
}
