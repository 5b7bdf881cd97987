import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { isAlive } from '../../../rigs/processes.ts';
import { wantedInput } from '../../../../src/engine/sources/shell/unattended.ts';
import { workspace } from '../workspace.ts';

afterEach(() => vi.unstubAllEnvs());

const LINUX = process.platform === 'linux';
const PATIENCE = { timeout: 15_000 };
const run = (command, args, options) =>
  workspace().call('run_command', { command, ...args }, options);

/** Ends, after the test, what the test's own commands started. */
function owned(pids) {
  onTestFinished(() => pids.filter(isAlive).forEach((pid) => process.kill(pid, 'SIGKILL')));
  return pids;
}

// A plain child, one that ignores SIGTERM, one in its own group with no environment, and an orphan
// in its own session. Each reports once it is in that state.
const TREE = `
  nap='echo $$ >> pids; exec sleep 100'
  sh -c "$nap" &
  sh -c "trap '' TERM; $nap" &
  set -m; env -i sh -c "$nap" & set +m
  ${LINUX ? '(setsid sh -c "$nap" &)' : 'sh -c "$nap" &'}
  wait`;

async function started({ text }, count) {
  const pids = () => text('pids').trim().split('\n').map(Number);
  await expect.poll(pids, PATIENCE).toHaveLength(count);
  return owned(pids());
}

const allEnd = (pids) => expect.poll(() => pids.filter(isAlive), PATIENCE).toEqual([]);

test('output comes in order, with the exit code, and the command is rated', async () => {
  const { prepare, root } = workspace();
  const command = 'echo 1; echo 2 >&2; echo 3; echo 4 > /dev/stderr; exit 7';
  const action = await prepare('run_command', { command });
  expect(action).toMatchObject({ rating: { level: 'safe' }, proposal: { command, cwd: root } });
  const result = await action.run();
  expect(result).toMatchObject({
    success: false,
    message: '[Exit code 7.]',
    data: { exitCode: 7 },
  });
  if (LINUX) expect(result.output).toBe('1\n2\n3\n4\n');
});

test('output is live', async () => {
  const { call, write } = workspace();
  const command = 'echo waiting; until [ -e go ]; do sleep 0.02; done';
  const result = await call('run_command', { command }, { output: () => write('go', '') });
  expect(result.success).toBe(true);
});

test("the user's environment is inherited, without Belay's key or VS Code's switches", async () => {
  const names = ['ELECTRON_MIRROR', 'BELAY_API_KEY', 'ELECTRON_RUN_AS_NODE', 'VSCODE_IPC_HOOK'];
  for (const name of names) vi.stubEnv(name, 'stubbed');
  expect((await run('env | grep =stubbed')).output).toBe('ELECTRON_MIRROR=stubbed\n');
});

test('a background job does not hold up the result, nor write into the next one', async () => {
  const space = workspace({ pids: '' });
  const job = 'until [ -e go ]; do sleep 0.02; done; seq 100000; touch finished';
  const first = await space.call('run_command', {
    command: `(${job}) & echo $! > pids; echo done`,
  });
  await started(space, 1);
  expect(first).toMatchObject({ success: true, output: 'done\n' });
  const command = 'touch go; until [ -e finished ]; do sleep 0.02; done; echo next';
  expect((await space.call('run_command', { command })).output).toBe('next\n');
});

test('20 MB on one line arrives whole, even with a background job on the pipe', async () => {
  const { output } = await run("sleep 2 & head -c 20000000 /dev/zero | tr '\\0' x; printf end");
  expect([output.length, output.slice(-4)]).toEqual([20_000_003, 'xend']);
});

test.each([
  ['read', 'read -p "Name: " name; echo "$name"'],
  ['a password prompt', 'printf "Password: "; head -1 < /dev/tty'],
  ['an editor', 'git init -q; git -c user.name=a -c user.email=a@b commit --allow-empty'],
])('%s ends by itself, with advice', async (_name, command) => {
  vi.stubEnv('GIT_EDITOR', 'sleep 100;');
  vi.stubEnv('LC_ALL', 'C');
  expect((await run(command)).message).toMatch(/^\[Exit code \d+\. Commands get no terminal/);
});

test.each([
  ['on a later line', 'ls\n  read name\necho "$name"', true],
  ['after one that has input', 'read a < list && read b', true],
  ['with input', 'read name < list', false],
  ['in a pipe', 'ls | while read name; do echo "$name"; done', false],
  ['after 120,000 blank lines', `${'\n'.repeat(120_000)}ls | read name`, false],
])('a read %s is told apart', (_name, command, isBare) => {
  expect(wantedInput(command, { code: 0 }, '')).toBe(isBare);
});

test.skipIf(spawnSync('vim', ['--version']).error)('Vim is not left to wait for keys', async () => {
  expect((await run('vim a.txt')).message).toMatch(/an editor waited.*no terminal/);
});

test('a pager passes its text through', async () => {
  vi.stubEnv('PAGER', 'sleep 100');
  expect((await run('echo text | $PAGER')).output).toBe('text\n');
});

test('Stop ends the whole tree', async () => {
  const space = workspace({ pids: '' });
  const stop = new AbortController();
  const running = space.call('run_command', { command: TREE }, { signal: stop.signal });
  const pids = await started(space, 4);
  stop.abort();
  expect(await running).toMatchObject({ success: false, message: '[Stopped by the user.]' });
  await allEnd(pids);
});

test('a time-out ends the whole tree and keeps the output so far', async () => {
  const space = workspace({ pids: '' });
  const result = await space.call('run_command', { command: `echo begun; ${TREE}`, timeout: 3 });
  expect(result).toMatchObject({ success: false, output: expect.stringContaining('begun') });
  expect(result.message).toMatch(/Ended after 3 s.*"background": true/);
  await allEnd(await started(space, 4));
});

test('a killed host takes commands and background jobs along, but not a daemon', async () => {
  const space = workspace({
    pids: '',
    'daemon.cjs': `
      const options = { detached: true, stdio: 'ignore' };
      const daemon = require('node:child_process').spawn('sleep', ['100'], options);
      daemon.unref();
      console.log(String(daemon.pid));`,
  });
  const source = new URL('../../../../src/engine/sources/shell/execute.ts', import.meta.url);
  const commands = [
    `'${process.execPath}' daemon.cjs > daemon`,
    `${LINUX ? 'set -m;' : ''} sleep 100 > log 2>&1 & echo $! >> pids`,
    'sleep 100 > log 2>&1 & echo $! >> pids',
    TREE,
  ];
  const script = `
    const { execute } = await import('${source}');
    const run = { signal: new AbortController().signal, output() {} };
    for (const command of ${JSON.stringify(commands)}) {
      await execute({ command, cwd: process.cwd(), seconds: 100 }, run);
    }`;
  const flags = ['--experimental-strip-types', '--input-type=module', '-e', script];
  const host = spawn(process.execPath, flags, { cwd: space.root, stdio: 'ignore' });
  onTestFinished(() => void host.kill());
  const pids = await started(space, 6);
  const [daemon] = owned([Number(space.text('daemon'))]);
  expect(pids.filter(isAlive)).toEqual(pids);
  host.kill('SIGKILL');
  await allEnd(pids);
  expect(isAlive(daemon)).toBe(true);
});

test('a command that cannot run is turned down before anything starts', async () => {
  const { call, at } = workspace();
  const command = 'touch ran';
  const stopped = { signal: AbortSignal.abort() };
  await expect(call('run_command', { command }, stopped)).rejects.toThrow('aborted');
  await expect(call('run_command', { command, cwd: 'gone' })).rejects.toThrow('not a folder');
  await expect(run(`echo ${'x'.repeat(200_000)}`)).rejects.toThrow('too long');
  expect(existsSync(at('ran'))).toBe(false);
});
