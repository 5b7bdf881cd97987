// `belay memory` on what the real engine has learned. Only the terminal's questions need a process.
import { existsSync, readFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { runCli } from '../../src/cli/commands.ts';
import { cliProject } from '../rigs/cli.ts';
import { command, startEngine } from '../rigs/engine.ts';
import { tempFolder, writeFiles } from '../rigs/folders.ts';

// Each run of the command line listens to them.
for (const stream of [process.stdout, process.stderr]) stream.setMaxListeners(0);
afterEach(() => vi.unstubAllEnvs());

async function runIn(folder, args) {
  const output = { stdout: '', stderr: '' };
  const spies = [
    vi.spyOn(process, 'cwd').mockReturnValue(folder),
    vi.spyOn(process.stdout, 'write').mockImplementation((text) => (output.stdout += text)),
    vi.spyOn(console, 'log').mockImplementation((text) => (output.stdout += `${text}\n`)),
    vi.spyOn(console, 'error').mockImplementation((text) => (output.stderr += `${text}\n`)),
  ];
  const code = await runCli(args).finally(() => spies.forEach((spy) => spy.mockRestore()));
  const json = () => (output.stdout.match(/.+/g) ?? []).map((line) => JSON.parse(line));
  return { code, ...output, json };
}

async function project() {
  const engine = await startEngine({ settings: { safety: 'permissive' } });
  vi.stubEnv('BELAY_HOME', engine.home);
  const run = (...args) => runIn(engine.folder, args);
  async function teach(text, ...replies) {
    const chat = await engine.open();
    engine.model.script(...replies, { text: 'Done.' });
    await chat.turn(text);
    await engine.belay.memories.idle();
    return chat.id;
  }
  async function draft() {
    const steps = ['npm run build', 'npm run bundle'].map((each) => ({ calls: [command(each)] }));
    for (let time = 0; time < 3; time++) await teach('Make the release bundle', ...steps);
    return (await run('memory', 'drafts', '--json')).json()[0];
  }
  const listed = async (...args) => (await run('memory', ...args, '--json')).json();
  const texts = async (...args) => (await listed(...args)).map(({ text }) => text);
  return { ...engine, run, teach, draft, listed, texts };
}

test('it lists, searches, edits and forgets', async () => {
  const { run, teach, listed, texts, folder } = await project();
  const conversation = await teach('Remember that staging runs on port 8080.');
  await teach('记住：这个项目的连接池是 20');
  const [pool, port] = await listed();
  expect(port).toMatchObject({ kind: 'fact', source: { conversation: { id: conversation } } });
  expect(Date.parse(port.at)).toBeGreaterThan(Date.now() - 60_000);
  expect((await run('memory', 'search', 'PORT', 'staging')).stdout.split('\n')).toEqual([
    `${port.id}  ${port.text}`,
    expect.stringContaining(`fact in ${folder}, seen 20`),
    expect.stringMatching(new RegExp(`stated by you in ".*8080.*" \\(${conversation}\\)$`)),
    '',
  ]);
  expect(await texts('search', '连接')).toEqual([pool.text]);

  await run('memory', 'edit', port.id, 'Staging runs', 'on port 9090');
  expect(await texts('search', 'port')).toEqual(['Staging runs on port 9090']);
  expect((await run('memory', 'forget', port.id)).stdout).toBe('Forgotten: 1\n');
  expect(await texts()).toEqual([pool.text]);

  const elsewhere = tempFolder();
  expect((await runIn(elsewhere, ['memory'])).stderr).toContain('--all looks in every folder');
  expect((await runIn(elsewhere, ['memory', '--all'])).stdout).toContain(pool.text);
  await runIn(elsewhere, ['memory', 'forget', '--all']);
  expect(await texts('--all')).toEqual([]);
});

test('bad usage names its cause, and changes nothing', async () => {
  const { run, teach, listed } = await project();
  await teach('Remember that staging runs on port 8080.');
  const before = await listed();
  const [{ id }] = before;
  for (const [args, cause] of [
    [['nginx'], 'one of list, search'],
    [['search', ' '], 'Give the words'],
    [['edit', id, ' '], 'give its new text'],
    [['edit', id, 'long '.repeat(200)], 'characters'],
    [['edit', 'nothing', 'text'], 'no memory nothing'],
    [['forget'], 'Name a memory'],
    [['forget', id, 'nothing'], 'no memory nothing'],
    [['forget', id, '--all'], 'either ids or --all'],
    [['accept', id], `No draft ${id}`],
  ]) {
    const expected = { code: 2, stderr: expect.stringContaining(cause) };
    expect(await run('memory', ...args), args.join(' ')).toMatchObject(expected);
  }
  expect(await listed()).toEqual(before);
});

test('nothing that it prints can steer a terminal', async () => {
  const { run, teach, conversations } = await project();
  const title = 'a\u202Eb\u{E0041}';
  await conversations.rename(await teach('Remember that staging runs on port 8080.'), title);
  expect((await run('memory')).stdout).toContain('"a<U+202E>b<U+E0041>"');
  const { stdout, json } = await run('memory', '--json');
  expect(stdout).toMatch(/^[ -~]+\n$/);
  expect(json()[0].source.conversation.title).toBe(title);
});

test('an accepted draft is written as it was shown, and never over a file', async () => {
  const { run, draft, listed } = await project();
  const first = await draft();
  expect((await run('memory')).stderr).toContain('belay memory drafts');
  writeFiles('/', { [first.path]: 'Mine.' });
  const [{ id, path }] = await listed('drafts');
  const shown = (await run('memory', 'show', id)).stdout;
  expect(shown).toContain('npm run bundle');
  expect(existsSync(path)).toBe(false);

  expect((await run('memory', 'accept', id)).stdout).toBe(`Wrote ${path}\n`);
  expect(readFileSync(path, 'utf8')).toBe(shown);
  expect(readFileSync(first.path, 'utf8')).toBe('Mine.');
  expect((await run('memory', 'accept', id)).code).toBe(2);
});

test('a declined draft is not written, nor offered again', async () => {
  const { run, draft } = await project();
  const { id, path } = await draft();
  expect((await run('memory', 'decline', id)).code).toBe(0);
  expect(await draft()).toBeUndefined();
  expect(existsSync(path)).toBe(false);
});

test('a deleted conversation takes what it has taught only with --forget', async () => {
  const { run, teach, listed } = await project();
  const idle = await teach('Hello');
  const kept = await teach('Remember that staging runs on port 8080.');
  const forgotten = await teach('Remember that the docs are written in French.');
  expect(await run('history', 'delete', idle)).toMatchObject({ code: 0, stderr: '' });
  expect((await run('history', 'delete', kept)).stderr).toMatch(/port 8080[^]*--forget/);
  await run('history', 'delete', '--forget', forgotten);
  expect((await listed()).map(({ text, source }) => [text, source])).toEqual([
    [expect.stringContaining('port 8080'), { by: 'user' }],
  ]);
});

test('at a terminal, it asks before it forgets', async () => {
  const { model, home, folder, run, startOnTerminal } = await cliProject();
  vi.stubEnv('BELAY_HOME', home);
  const count = async () => (await runIn(folder, ['memory', '--json'])).json().length;
  model.script({ text: 'Noted.' });
  const taught = await run(['run', '--json', 'Remember that staging runs on port 8080.']);

  const all = startOnTerminal(['memory', 'forget', '--all']);
  await all.answer('1 in all?', 'n', 'n = no: ');
  expect((await all.ended).code).toBe(3);
  expect(await count()).toBe(1);

  const deletion = startOnTerminal(['history', 'delete', taught.events()[0].conversation]);
  await deletion.answer('port 8080', 'y', 'n = no: ');
  expect((await deletion.ended).code).toBe(0);
  expect(await count()).toBe(0);
});
