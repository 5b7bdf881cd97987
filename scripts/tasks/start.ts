// Builds Belay and opens VS Code with it, on a copy of the example project.
import { randomBytes } from 'node:crypto';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeServer, root, run, which } from '../programs.mjs';

const folder = join(root, '.tools', 'start');
const project = join(folder, 'first-task');

/** In a Remote-SSH or code-server terminal, `code` is a stub that cannot load an extension. */
function desktopCode() {
  const code = which('code');
  return code?.includes('remote-cli') ? undefined : code;
}

/** code-server reads it from a file, where the process list does not show it. */
function password(configFile) {
  if (!existsSync(configFile)) {
    const config = { auth: 'password', password: randomBytes(12).toString('hex') };
    writeFileSync(configFile, JSON.stringify(config), { mode: 0o600 });
  }
  return JSON.parse(readFileSync(configFile, 'utf8')).password;
}

function serve() {
  const configFile = join(folder, 'code-server.json');
  const secret = password(configFile);
  // The browser keeps API keys per origin, so the port stays the same from run to run.
  const address = `127.0.0.1:${process.env.PORT ?? 8377}`;
  const own = [
    `--config=${configFile}`,
    `--user-data-dir=${join(folder, 'data')}`,
    `--extensions-dir=${join(folder, 'extensions')}`,
  ];
  // The first two would replace the password, and the last would hand over to a running editor.
  const env = { ...process.env, PASSWORD: '', HASHED_PASSWORD: '', VSCODE_IPC_HOOK_CLI: '' };
  run(codeServer(), [...own, '--force', '--install-extension', 'belay.vsix'], { env });
  console.log(`\nOpen http://${address}/ and give the password ${secret}\nCtrl+C ends it.\n`);
  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-workspace-trust'];
  run(codeServer(), [...own, ...quiet, `--bind-addr=${address}`, '--log=warn', project], { env });
}

// What the user did to the copy stays. Deleting it brings a fresh one.
if (!existsSync(project))
  cpSync(join(root, 'examples', 'first-task'), project, { recursive: true });

const code = desktopCode();
if (process.argv.includes('--no-open')) {
  await import('./build.ts');
} else if (code) {
  await import('./build.ts');
  run(code, ['--new-window', `--extensionDevelopmentPath=${root}`, project]);
} else {
  await import('./package.ts');
  serve();
}
