import { userInfo } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { resultOf } from '../../../../src/engine/sources/scripts/child/result.ts';
import { expectEnded, script, scriptRig } from './rig.ts';

const shared = { a: 1 };
const circular = { twice: [shared, shared] };
circular.self = new Set([circular]);

test.each([
  ['你好', true, '你好'],
  [undefined, true, 'Done.'],
  [[1, null], true, '[1,null]'],
  [{ success: true, data: { id: 7 } }, true, '{"id":7}'],
  [{ success: true, data: 0, total: 9 }, true, '0\n{"total":9}'],
  [{ success: false, message: 'Busy' }, false, 'Busy'],
  [{ error: 'No such user' }, false, 'No such user'],
  [{ error: new Error('fetch failed', { cause: new Error('why') }) }, false, 'fetch failed (why)'],
  [{ error: 3, warn: 5 }, true, '{"error":3,"warn":5}'],
  [{ id: 2n ** 64n, by: new Map([['a', 1]]) }, true, '{"id":"18446744073709551616","by":{"a":1}}'],
  [circular, true, '{"twice":[{"a":1},{"a":1}],"self":["[Circular]"]}'],
  [{ success: true, data: Buffer.from('你好') }, true, '你好'],
  [new Response('No such queue', { status: 404 }), false, 'HTTP 404\nNo such queue'],
])('result %# reaches the model', async (value, success, message) => {
  expect(await resultOf(value)).toEqual({ success, message });
});

test('a result past the limit is refused', async () => {
  expect(await resultOf('x'.repeat(32_000_001))).toMatchObject({ success: false });
});

test('a script gets checked arguments and its context, and calls share nothing at once', async () => {
  const body = `
    context.progress('step');
    console.log('\\x1b[31mred\\x1b[0m');
    context.log.warn('n is %d', args.n);
    const { workspace, user } = context;
    return { args, workspace, user: user.name, cwd: process.cwd(), pid: process.pid };`;
  const properties = { n: { type: 'integer', maximum: 9 }, unit: { default: 'kg' } };
  const rig = scriptRig({
    'a.js': script('a', body, `parameters: ${JSON.stringify({ properties })},`),
  });
  const [one, two] = await Promise.all([rig.call('a', { n: '1' }), rig.call('a', { n: 2 })]);
  const given = JSON.parse(one.message);
  expect(given).toMatchObject({
    args: { n: 1, unit: 'kg' },
    workspace: { root: rig.folder, folders: [rig.folder] },
    user: userInfo().username,
    cwd: rig.folder,
  });
  expect([process.pid, JSON.parse(two.message).pid]).not.toContain(given.pid);
  expect([one.output, two.output]).toEqual(['step\nred\n', 'step\nred\n']);
  expect(rig.logged).toContain('warn a.js: n is 2');
  expect(await rig.call('a', { n: 10 })).toEqual({
    success: false,
    message: 'Bad arguments. n: 10 is greater than 9.',
    output: '',
  });
});

test('however a call goes wrong, it gets a result and the next one works', async () => {
  const body = `
    if (args.how === 'throw') throw new RangeError('too far');
    if (args.how === 'exit') process.exit(0);
    if (args.how === 'crash') process.kill(process.pid, 'SIGKILL');
    if (args.how === 'reject') void Promise.reject(new Error('forgotten'));
    if (args.how === 'flood') for (let n = 0; n < 2000; n++) console.log('x'.repeat(999));
    return 'fine';`;
  const rig = scriptRig({ 'a.js': script('a', body) });
  const failures = {
    throw: 'a.js, line 2: RangeError: too far',
    exit: 'It exited with code 0.',
    crash: 'It was ended by SIGKILL.',
    reject: 'a.js, line 5: forgotten',
  };
  for (const [how, message] of Object.entries(failures)) {
    expect(await rig.call('a', { how })).toMatchObject({ success: false, message });
  }
  const { message, output } = await rig.call('a', { how: 'flood' });
  expect([message, output.length]).toEqual(['fine', 2_000_000]);
});

test('a loop times out and is ended with what it started, but a form stops the clock', async () => {
  const body = `
    const values = await context.form({ message: 'Go?', schema: { properties: { go: {} } } });
    const { spawn } = await import('node:child_process');
    console.log(context.signal.aborted || values.go, process.pid, spawn('sleep', ['60'], { detached: true }).pid);
    for (;;);`;
  const rig = scriptRig({ 'a.js': script('a', body, 'timeout: 1,') });
  const form = ({ source }) => sleep(1200, { go: source });
  const { message, output } = await rig.call('a', {}, { form });
  const [go, ...pids] = output.split(' ');
  expect([go, message]).toEqual(['a.js', expect.stringContaining('Timed out after 1 s')]);
  for (const pid of pids) await expectEnded(pid);
});

test('Stop aborts the signal, and what a call leaves running is ended', async () => {
  const body = `
    setInterval(() => {}, 1000);
    console.log('waiting');
    await new Promise((done) => context.signal.addEventListener('abort', done));
    return { error: String(process.pid) };`;
  const rig = scriptRig({ 'a.js': script('a', body) });
  const stop = new AbortController();
  const { message } = await rig.call('a', {}, { signal: stop.signal, output: () => stop.abort() });
  await expectEnded(message);
});

test.for([
  ['in a new process', () => {}],
  ['in the process that another call has left', (rig) => rig.call('a')],
])('a script whose risk changes after it was rated is not run %s', async ([, meanwhile]) => {
  const rig = scriptRig({ 'a.js': script('a', '', "risk: 'safe',") });
  const [tool] = await rig.tools();
  const action = await tool.prepare({});
  rig.save('a.js', script('a', 'return "ran"', "risk: 'high',"));
  await meanwhile(rig);
  const outcome = await action.run({ signal: new AbortController().signal, output() {} });
  expect(outcome.message).toBe('a.js has just changed, and was not run.');
});
