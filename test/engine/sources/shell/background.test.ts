// Real shells, so every command here is harmless.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Secrets } from '../../../../src/engine/safety/secrets/secrets.ts';
import {
  BackgroundCommands,
  MAX_RUNNING,
} from '../../../../src/engine/sources/shell/background/commands.ts';
import { commandEnvironment } from '../../../../src/engine/sources/shell/shell.ts';
import { builtInTools } from '../../../../src/engine/tools/built-in.ts';
import { cliProject } from '../../../rigs/cli.ts';
import { lastMessage, startEngine, toolMessages } from '../../../rigs/engine.ts';
import { writeFiles } from '../../../rigs/folders.ts';
import { isAlive } from '../../../rigs/processes.ts';
import { bodyLines, privateKey, TOKENS } from '../../safety/secrets/samples.ts';
import { workspace } from '../workspace.ts';

const PATIENCE = { timeout: 15_000, interval: 20 };
const after = (file) => `until [ -e ${file} ]; do sleep 0.02; done`;
const inBackground = (command) => ['run_command', { command, background: true }];
const further = (name, args) => ['call_tool', { name, arguments: args }];
const pidIn = (folder) => readFileSync(join(folder, 'pid'), 'utf8').trim();
const DONE = { text: 'Done.' };

/** The tools, and a way to start a command without the call's wait for its first output. */
function tools(files) {
  const background = new BackgroundCommands(new Secrets('salt'));
  onTestFinished(() => background.stopAll());
  const space = workspace(files, () => ({ background, conversation: 'own' }));
  const start = (command, conversation = 'own') => {
    const launch = { command, cwd: space.root, environment: commandEnvironment() };
    return background.start(conversation, launch, new AbortController().signal);
  };
  const read = ({ id }, more) => space.call('read_background', { id, ...more });
  return { ...space, background, start, read };
}

/** Approves a command and presses Stop while its call still waits. */
async function engineRunning(command) {
  const engine = await startEngine();
  const window = await engine.openWindow({ tools: builtInTools });
  const chat = await window.open();
  engine.model.script({ calls: [inBackground(`echo $$ > pid; echo up; ${command}`)] });
  await chat.send('Start it');
  const approval = await chat.next('approval');
  await chat.answer(approval);
  await expect.poll(() => window.belay.background.list()[0]?.output(), PATIENCE).toBe('up\n');
  await chat.stop();
  await chat.next('done');
  return { ...engine, ...window, chat, approval, running: window.belay.background.list()[0] };
}

test('it asks once, outlives Stop, and is read in plan mode but stopped only outside it', async () => {
  const { chat, model, folder, approval, running } = await engineRunning(
    `${after('go')}; cat next; sleep 100`,
  );
  const { id } = running;
  expect(approval.proposal).toMatchObject({ kind: 'command', background: true });
  expect(chat.all('result')[0].message).toMatch(`up\n[It goes on running with id ${id}`);

  writeFiles(folder, { next: `Ready, ${TOKENS.github}\n`, go: '' });
  const stop = further('stop_background', { id });
  const read = further('read_background', { id, until: 'ready, [secret' });
  model.script({ calls: [read] }, { calls: [stop] }, DONE);
  await chat.turn('Look', { mode: 'plan' });
  expect(toolMessages(model).slice(1)).toEqual([
    expect.stringMatching(/^Ready, \[secret:\w+\]\n\[.* is still running after [\d.]+ s\.\]$/),
    expect.stringContaining('In plan mode'),
  ]);
  expect(running.output()).toContain(TOKENS.github);

  model.script({ calls: [stop] }, DONE);
  await chat.turn('Stop it', { mode: 'agent' });
  expect(lastMessage(model).content).toContain(`${id} is stopped`);
  expect(isAlive(pidIn(folder))).toBe(false);
  expect(chat.all('approval')).toHaveLength(1);
  expect(JSON.stringify([model.requests, chat.events])).not.toContain(TOKENS.github);
});

test('polling is no repeat, and the model hears once that the user has stopped it', async () => {
  const { chat, model, running } = await engineRunning('sleep 100');
  const poll = () => ({ calls: [further('read_background', { id: running.id, timeout: 0.01 })] });
  model.script(poll(), poll(), poll(), poll(), DONE);
  await chat.turn('Watch it');
  expect(toolMessages(model).filter((text) => text.includes('still running'))).toHaveLength(4);

  await running.stop();
  model.script(DONE, DONE);
  await chat.turn('And now?');
  await chat.turn('Sure?');
  expect(chat.all('note').filter(({ ended }) => ended)).toMatchObject([
    { text: expect.stringContaining('stopped by the user') },
  ]);
});

test('it ends with the window, and after the reload the model is told', async () => {
  const { belay, chat, model, folder, running, openWindow } = await engineRunning('sleep 100');
  await belay.close();
  expect(isAlive(pidIn(folder))).toBe(false);
  const again = await (await openWindow()).open(chat.id);
  await again.next('done');
  model.script({ calls: [further('read_background', { id: running.id })] }, DONE);
  await again.turn('Does it run?');
  expect(model.requests.at(-2).messages.at(-1).content).toContain(`${running.id} is gone`);
  expect(lastMessage(model).content).toContain(`${running.id} is gone`);
});

test('it ends with its conversation', async () => {
  const { conversations, chat, running } = await engineRunning('sleep 100');
  await conversations.delete(chat.id);
  expect(running.end).toEqual({ stoppedBy: 'belay' });
});

test('all versions reach it, a fork hears where it is, and it ends with the last version', async () => {
  const { conversations, open, chat, model, running } = await engineRunning('sleep 100');
  const history = await conversations.history();
  const told = () => JSON.stringify(model.requests.at(-1).messages);

  const fork = await open(await history.fork(chat.id));
  await fork.next('done');
  model.script(DONE);
  await fork.turn('And here?');
  expect(told()).toContain(`${running.id} still runs, but only the user`);
  await conversations.delete(fork.id);

  model.script({ calls: [further('read_background', { id: running.id, timeout: 0.01 })] }, DONE);
  const retried = await open(await history.retry(chat.id));
  await retried.next('done');
  expect(told().split(`${running.id} already runs: echo`)).toHaveLength(2);
  expect(lastMessage(model).content).toContain('is still running');

  await conversations.delete(chat.id);
  expect(running.end).toBeUndefined();
  await conversations.delete(retried.id);
  expect(running.end).toEqual({ stoppedBy: 'belay' });
});

test.each(['finishes', 'is killed'])('the tree ends when belay run %s', async (how) => {
  const { model, folder, start } = await cliProject({ pid: '' });
  const seen = Promise.withResolvers();
  const calls = [inBackground('sleep 100 & echo $! > pid; wait')];
  model.script({ calls }, { ...DONE, wait: seen.promise });
  const { child, ended } = start(['run', '--safety', 'permissive', 'Start it']);
  await expect.poll(() => isAlive(pidIn(folder)), PATIENCE).toBe(true);
  if (how === 'is killed') child.kill('SIGKILL');
  seen.resolve();
  expect((await ended).code).toBe(how === 'finishes' ? 0 : null);
  await expect.poll(() => isAlive(pidIn(folder)), PATIENCE).toBe(false);
});

test('a program that fails is reported as such, and leaves no worker behind', async () => {
  const { call, root, background } = tools();
  const command = `sh -c 'sleep 100 & echo $! > pid; echo port in use; exit 3'`;
  const { id } = await new Promise((give) => {
    background.onChange(give);
    void call('run_command', { command, background: true });
  });
  expect(await call('read_background', { id, until: 'never' })).toMatchObject({
    message: expect.stringContaining('has ended with exit code 3'),
  });
  expect(isAlive(pidIn(root))).toBe(false);
  expect(await call('run_command', { command: 'echo no; exit 4', background: true })).toMatchObject(
    { success: false, output: 'no\n', data: { exitCode: 4 } },
  );
});

test('a server that the model also put behind & can be stopped', async () => {
  const { start, read, call, root } = tools();
  const command = await start('nohup sleep 100 > log 2>&1 & echo $! > pid; echo started');
  await read(command, { until: 'started' });
  expect((await read(command, { timeout: 0.2 })).message).toContain('still running');
  await call('stop_background', { id: command.id });
  expect(isAlive(pidIn(root))).toBe(false);
});

test('a watcher that quits when its input closes keeps watching', async () => {
  const { start, read, root } = tools({ 'a.js': '1' });
  const command = await start(`'${resolve('node_modules/.bin/esbuild')}' a.js --watch --outdir=o`);
  await read(command, { until: 'watching for changes' });
  writeFiles(root, { 'a.js': 'let (' });
  expect((await read(command, { until: 'error' })).output).toContain('ERROR');
});

test('a host hears of the start, each piece of output and the end, in order', async () => {
  const { start, background } = tools();
  const heard = [];
  background.onChange((command) => {
    heard.push(command.end ?? 'start', background.list().length);
    if (!command.end) command.onOutput((text) => heard.push(text));
  });
  const command = await start(String.raw`printf '\033[32m好\033[0m\r\n'`);
  await command.ended;
  expect(heard).toEqual(['start', 1, '\x1b[32m好\x1b[0m\n', { code: 0 }, 0]);
});

test('a key that two reads cut in two stays masked, and cannot be waited for', async () => {
  const key = privateKey('PRIVATE KEY', 300);
  const { start, read, root } = tools({ key });
  const command = await start(`head -3 key; ${after('go')}; tail -n +4 key`);
  const first = await read(command, { until: '[secret' });
  writeFiles(root, { go: '' });
  const second = await read(command, { until: bodyLines(key)[3] });
  expect(second).toMatchObject({
    output: expect.stringContaining('END'),
    message: expect.stringContaining('has not come'),
  });
  for (const line of bodyLines(key)) expect(first.output + second.output).not.toContain(line);
});

test('of a flood only the end is kept, and the reader is told', async () => {
  const { start, read } = tools();
  const command = await start('seq 200000');
  await command.ended;
  for (const text of [command.output(), (await read(command)).output]) {
    expect(text.length).toBeLessThan(501_000);
    expect(text).toMatch(/^\[788895 earlier characters were dropped\.\]\n.*\n200000\n$/s);
  }
});

test("another conversation's commands are out of reach, and count towards the limit", async () => {
  const { start, read, call, prepare } = tools();
  const others = await Promise.all(
    Array.from({ length: MAX_RUNNING }, () => start('sleep 100', 'other')),
  );
  await expect(read(others[0])).rejects.toThrow('is gone');
  await expect(call('stop_background', { id: others[0].id })).rejects.toThrow('is gone');
  const one = { command: 'sleep 100', background: true };
  await expect(prepare('run_command', one)).rejects.toThrow('ask the user to stop one');
  await others[0].stop();
  await prepare('run_command', one);
});
