// Builds Belay and opens VS Code with it, on a copy of the example project.
import { randomBytes } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeServer, root, run, which } from '../programs.mjs';

const folder = join(root, '.tools', 'start');
const project = join(folder, 'first-task');

/** In a Remote-SSH or code-server terminal, `code` is a stub that cannot load an extension. */
function desktopCode() {
  const code = which('code');
  return code?.includes('remote-cli') ? undefined : code;
}

function writeOnce(path, initial) {
  if (existsSync(path)) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(initial, null, 2), { mode: 0o600 });
}

function serve() {
  const configFile = join(folder, 'code-server.json');
  // In a file, where the process list does not show it.
  writeOnce(configFile, { auth: 'password', password: randomBytes(12).toString('hex') });
  const { password } = JSON.parse(readFileSync(configFile, 'utf8'));
  writeOnce(join(folder, 'data', 'User', 'settings.json'), {
    'workbench.startupEditor': 'none',
    'workbench.secondarySideBar.defaultVisibility': 'hidden',
    'chat.disableAIFeatures': true,
    'git.openRepositoryInParentFolders': 'never',
  });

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
  console.log(`\nOpen http://${address}/ and give the password ${password}\nCtrl+C ends it.\n`);
  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-workspace-trust'];
  run(codeServer(), [...own, ...quiet, `--bind-addr=${address}`, '--log=warn', project], { env });
}

// What the user did to the copy stays. Deleting it brings a fresh one.
if (!existsSync(project)) {
  cpSync(join(root, 'examples', 'first-task'), project, { recursive: true });
}

const code = desktopCode();
if (process.argv.includes('--no-open')) {
  // For F5, where the debugger opens the window.
  await import('./build.ts');
} else if (code) {
  await import('./build.ts');
  run(code, ['--new-window', `--extensionDevelopmentPath=${root}`, project]);
} else {
  await import('./package.ts');
  serve();
}
