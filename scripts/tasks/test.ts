import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { getPriority, setPriority } from 'node:os';
import {
  chromium,
  codeServer,
  mariadb,
  mongod,
  postgres,
  run,
  sshd,
  sshExtras,
} from '../programs.mjs';
import { opencode } from '../../test/rigs/opencode.ts';

const VITEST = 'node_modules/vitest/vitest.mjs';
/** Only `--all` runs these: with them, two busy cores need more than fifteen minutes. */
const LONG_RUN = 'test/e2e/{approvals,chinese,history,mcp,ssh,terminal,trust,windows}.test.ts';

const given = process.argv.slice(2);
const options = given.includes('--all')
  ? given.filter((word) => word !== '--all')
  : [`--exclude=${LONG_RUN}`, ...given];

run('oxlint', ['--deny-warnings']);
run('prettier', ['--check', '--log-level=warn', '.']);
run('tsc', ['-p', '.']);
run('tsc', ['-p', 'src/webview']);

// Installed now, while HOME is still the real one.
codeServer();
chromium();
sshd();
sshExtras();
postgres();
mariadb();
mongod();
opencode();
await import('./package.ts');

/** Resolves to whether it passed. */
async function suite(project, priority) {
  const args = [VITEST, 'run', `--project=${project}`, ...options];
  // Through a pipe, neither draws over the other's lines.
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  child.stdout.pipe(process.stdout);
  setPriority(child.pid, Math.max(priority, getPriority()));
  const [status] = await once(child, 'close');
  return status === 0;
}

// VS Code's tests wait much of the time, and the others take what it leaves of the cores.
const passed = await Promise.all([suite('vscode', 0), suite('node', 5)]);
if (passed.includes(false)) process.exit(1);
