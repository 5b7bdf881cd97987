import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { getPriority, setPriority } from 'node:os';

const VITEST = 'node_modules/vitest/vitest.mjs';
/** Only `--all` runs these: with them, two busy cores need more than fifteen minutes. */
const LONG_RUN = 'test/e2e/{approvals,chinese,history,mcp,ssh,trust,windows}.test.ts';

const given = process.argv.slice(2);
const options = given.includes('--all')
  ? given.filter((word) => word !== '--all')
  : [`--exclude=${LONG_RUN}`, ...given];

/** Runs Node, and resolves to whether it ended well. */
async function passes(args, priority = 0) {
  // Through a pipe, none draws over another's lines.
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  child.stdout.pipe(process.stdout);
  setPriority(child.pid, Math.max(priority, getPriority()));
  const [status] = await once(child, 'close');
  return status === 0;
}

/** Runs them at once, and ends this process if one has failed. */
async function together(...runs) {
  if ((await Promise.all(runs)).includes(false)) process.exit(1);
}

const task = (name) => passes([`scripts/tasks/${name}.ts`]);
const suite = (name, priority) =>
  passes([VITEST, 'run', `--project=${name}`, ...options], priority);

await together(task('test-checks'), task('test-programs'), task('package'));
// VS Code's tests wait much of the time, and the others take what it leaves of the cores.
await together(suite('vscode', 0), suite('node*', 5));
