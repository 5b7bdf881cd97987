import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { cliProject } from '../../rigs/cli.ts';
import { never } from '../../rigs/engine.ts';
import { tempFolder, writeFiles } from '../../rigs/folders.ts';
import { isAlive } from '../../rigs/processes.ts';
import { clientOf, node, PATIENT, peer, startClient } from './rig.ts';

const SILENT = node('-e', 'setInterval(() => {}, 1000)');
const TOKEN = 'horse-battery-staple';

function stubEnv(values) {
  for (const [name, value] of Object.entries(values)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

const surroundings = async (client) => JSON.parse((await client.call('surroundings')).message);

test.each([
  ['old', [], 1],
  ['current', ['serve'], 1],
  ['current', ['reject'], 2],
])('the %s server %j is started %i time(s), and can ask the user', async (name, args, starts) => {
  const { entry, noted } = peer(name, {}, ...args);
  const client = await startClient({ one: entry });
  const form = vi.fn(async () => ({ city: '上海' }));
  const output = vi.fn();
  const result = await client.call('ask', { message: 'Where?' }, { form, output });
  expect(result.message).toContain('上海');
  expect(form.mock.calls).toMatchObject([[{ source: 'one', message: 'Where?' }]]);
  expect(output).not.toHaveBeenCalled();
  expect(noted('start')).toHaveLength(starts);
});

test('each server that cannot start says why, and the others work', async () => {
  const script = join(tempFolder({ script: '' }), 'script');
  const client = await startClient({
    missing: { command: 'no-such-program' },
    joined: { command: 'npx -y server' },
    locked: { command: script },
    lost: { ...SILENT, cwd: '/no/such/folder' },
    mute: { ...SILENT, timeout: 0.3 },
    dying: node('-e', 'console.error("no database"); process.exit(3)'),
    unset: { ...SILENT, env: { A: '${NOT_SET}', B: '${env:NOR_THIS}' } },
    broken: { comand: 'x' },
    good: peer('old').entry,
  });
  const faults = (await client.settled()).map(({ name, fault }) => [name, fault]);
  expect(Object.fromEntries(faults)).toEqual({
    missing: expect.stringContaining('"no-such-program" was not found'),
    joined: expect.stringContaining('belong in "args"'),
    locked: expect.stringContaining('EACCES'),
    lost: expect.stringContaining('/no/such/folder does not exist'),
    mute: 'It did not answer within 0.3 s.',
    dying: expect.stringMatching(/code 3.*no database/),
    unset: expect.stringContaining('NOT_SET and NOR_THIS'),
    broken: expect.stringContaining('expected "command" or "url"'),
    good: undefined,
  });
});

test('a server that never answers does not hold up chat', async () => {
  const { chat, model, list } = await startClient({ mute: SILENT }, { programWaitMs: 200 });
  model.script({ text: 'Hello.' });
  expect(await chat.turn('Hi')).toMatchObject({ reason: 'finished' });
  expect(await list()).toMatchObject([{ state: 'starting', fault: 'It has not answered yet.' }]);
});

test("a script on the entry's own PATH starts, as npx does", async () => {
  const { entry } = peer('old');
  const bin = tempFolder({ npx: `#!/bin/sh\n"${entry.command}" "${entry.args[0]}" "$@"\n` });
  chmodSync(join(bin, 'npx'), 0o755);
  const args = ['a b', '$HOME & "c"'];
  const client = await startClient({ one: { command: 'npx', args, env: { PATH: bin } } });
  expect((await surroundings(client)).args).toEqual(args);
});

test("`belay` is Belay's own command line, also when it is built", async () => {
  const { home, run } = await cliProject({ 'docs/a.md': '# A' });
  const docs = { command: 'belay', args: ['mcp', 'knowledge', 'docs'], env: { PATH: '' } };
  writeFiles(home, { 'config.json': JSON.stringify({ mcpServers: { docs } }) });
  expect(await run(['mcp', 'login', 'docs'])).toMatchObject({
    code: 0,
    stdout: 'docs is ready, with 3 tools.\n',
  });
});

test("the user's own toolbox does not take a project's file for its own", async () => {
  const files = { 'toolbox.yaml': 'sources: {}\ntools: {}' };
  const mine = { command: 'belay', args: ['mcp', 'toolbox', 'toolbox.yaml'] };
  const { settled } = await startClient({ mine }, { files });
  expect(await settled()).toMatchObject([{ fault: expect.stringContaining('no such file') }]);
});

test('a call whose server dies has an unknown outcome, and the server comes back by itself', async () => {
  const { entry, noted } = peer('old');
  const client = await startClient({ one: entry });
  const states = [];
  await client.settled();
  client.mcp.onChange(() => states.push(client.mcp.states()[0].state));
  expect(await client.call('crash')).toMatchObject({
    success: false,
    message: expect.stringMatching(/outcome is unknown.*code 7/),
  });
  await expect.poll(() => states, PATIENT).toEqual(['down', 'ready']);
  expect(noted('call')).toEqual(['crash']);
});

test('a call right after a crash waits for the new process', async () => {
  const client = await startClient({ one: peer('old').entry });
  await client.call('crash');
  expect(await client.call('toil', { steps: 0 })).toMatchObject({ message: 'done' });
});

test('an edit touches only the server that changed, and an older config does not undo it', async () => {
  const [kept, changed, removed] = [peer('old'), peer('old'), peer('old')];
  const servers = { kept: kept.entry, changed: changed.entry, removed: removed.entry };
  const client = await startClient(servers);
  const older = client.belay.config();
  await client.mcp.list(older, AbortSignal.timeout(25_000));
  await client.settled();

  servers.kept = { ...kept.entry, risk: { crash: 'high' } };
  servers.changed = { ...changed.entry, args: [...changed.entry.args, 'new'] };
  delete servers.removed;
  expect((await client.tools()).find(({ name }) => name === 'crash').risk).toBe('high');
  expect(await client.mcp.list(older, AbortSignal.timeout(25_000))).toHaveLength(2);
  expect([kept, changed].map(({ noted }) => noted('start').length)).toEqual([1, 2]);
  await expect.poll(() => isAlive(removed.noted('start')[0]), PATIENT).toBe(false);
});

test('five reloads leave no child or grandchild', async () => {
  const { entry, noted } = peer('old', { STUBBORN: '1' });
  const { openWindow } = await startClient({ one: entry });
  for (let times = 0; times < 5; times++) {
    const { belay } = await openWindow();
    await clientOf(belay).settled();
    await belay.close();
  }
  const pids = [...noted('start'), ...noted('child')];
  expect(pids).toHaveLength(15);
  await expect.poll(() => pids.filter(isAlive), PATIENT).toEqual([]);
}, 60_000);

test('no process is left when Belay is killed', async () => {
  const { entry, noted } = peer('old', { STUBBORN: '1' });
  const { home, model, start } = await cliProject();
  writeFiles(home, { 'config.json': JSON.stringify({ mcpServers: { one: entry } }) });
  model.script({ wait: never });
  const { child } = start(['run', 'Hi']);
  await expect.poll(() => noted('child'), PATIENT).toHaveLength(2);
  const pids = [...noted('start'), ...noted('child')];
  expect(pids.filter(isAlive)).toEqual(pids);
  child.kill('SIGKILL');
  await expect.poll(() => pids.filter(isAlive), PATIENT).toEqual([]);
});

test("a project's server starts only when it is trusted, and not in Restricted Mode", async () => {
  const { entry, noted } = peer('old');
  let restricted = true;
  const files = { '.mcp.json': JSON.stringify({ mcpServers: { theirs: entry } }) };
  const client = await startClient({}, { files, restricted: () => restricted });
  expect(await client.settled()).toEqual([]);
  await expect(client.mcp.restart('theirs')).rejects.toThrow('not trusted');

  client.belay.trust().grant(client.belay.config().trust.entries);
  expect(await client.settled()).toMatchObject([{ fault: expect.stringContaining('Restricted') }]);
  expect(noted('start')).toEqual([]);
  restricted = false;
  expect((await surroundings(client)).cwd).toBe(client.folder);

  client.belay.trust().revoke();
  expect(await client.list()).toEqual([]);
  await expect.poll(() => isAlive(noted('start')[0]), PATIENT).toBe(false);
});

test("a server gets its own credentials and no other's, and its stderr is masked", async () => {
  stubEnv({
    MY_TOKEN: TOKEN,
    THEIR_TOKEN: 'another-long-one',
    BELAY_API_KEY: 'the-model-key',
    REGION: 'cn',
    GONE: 'x',
  });
  const env = { GIVEN: '${MY_TOKEN}', COMPLAINT: 'It is ${MY_TOKEN}.', GONE: null };
  const client = await startClient({
    one: peer('old', env).entry,
    other: { command: 'no-such-program', env: { KEY: '${THEIR_TOKEN}' } },
  });
  const seen = await surroundings(client);
  expect(seen).toMatchObject({ cwd: homedir(), env: { GIVEN: TOKEN, REGION: 'cn' } });
  expect(['THEIR_TOKEN', 'BELAY_API_KEY', 'GONE'].filter((name) => name in seen.env)).toEqual([]);
  await expect.poll(() => client.mcp.stderr('one')).toMatch(/^It is \[secret:\w+\]/);
});

test("VS Code's variables, inputs and envFile are filled in, and an edit of that file applies", async () => {
  stubEnv({ REGION: '华东', EMPTY: '' });
  const { entry } = peer('old', { PASS: '${input:pass}', KEY: '${secret:KEY}', BOTH: 'entry' });
  entry.args.push(
    '${workspaceFolder}${/}x',
    '${env:REGION}',
    '${EMPTY:-d}',
    '${NO:-}',
    '${input:tier}',
    '$REGION',
  );
  const inputs = [
    { id: 'pass', type: 'promptString', description: 'Password', password: true },
    { id: 'tier', type: 'pickString', options: ['a', { label: 'B', value: 'b' }], default: 'a' },
  ];
  const servers = { one: { type: 'stdio', ...entry, envFile: '${workspaceFolder}/.env' } };
  const files = {
    '.vscode/mcp.json': JSON.stringify({ inputs, servers }),
    '.env': '\uFEFFFIRST="a b"\r\n# A comment\r\nBOTH=file\r\n',
  };
  const askValue = vi.fn(async ({ password }) => (password ? TOKEN : ''));
  const client = await startClient({}, { files, trustProject: true, askValue });
  expect((await client.settled())[0].fault).toContain('${input:pass} and ${secret:KEY}');
  expect(askValue).not.toHaveBeenCalled();

  await client.mcp.setSecret('KEY', 'a-stored-key');
  expect(await client.mcp.signIn('one')).toMatchObject({ state: 'ready', needsSignIn: false });
  expect(askValue.mock.calls).toMatchObject([
    [{ options: ['a', 'b'] }, {}],
    [{ label: 'Password' }, {}],
  ]);
  const { args, env } = await surroundings(client);
  expect(args).toEqual([join(client.folder, 'x'), '华东', 'd', '', 'a', '$REGION']);
  expect(env).toMatchObject({ PASS: TOKEN, KEY: 'a-stored-key', FIRST: 'a b', BOTH: 'entry' });
  expect(client.belay.secrets.mask(`${TOKEN} a-stored-key`)).toMatch(
    /^\[secret:\w+\] \[secret:\w+\]$/,
  );

  writeFileSync(join(client.folder, '.env'), 'FIRST=new');
  expect((await surroundings(client)).env.FIRST).toBe('new');
});

test('a server is not started anew when its entry only moves to another line', async () => {
  const { entry, noted } = peer('old');
  const client = await startClient({});
  const config = JSON.stringify({ mcpServers: { one: entry } });
  writeFiles(client.home, { 'config.json': config });
  expect(await client.settled()).toMatchObject([{ state: 'ready', line: 1 }]);
  writeFiles(client.home, { 'config.json': `// My servers\n${config}` });
  expect(await client.settled()).toMatchObject([{ state: 'ready', line: 2 }]);
  expect(noted('start')).toHaveLength(1);
});

test('tools that could not be named are listed once the fault is gone', async () => {
  const client = await startClient({ one: peer('old').entry });
  writeFiles(client.home, { 'tool-names': 'A file in place of the folder.' });
  await client.mcp.restart('one');
  await expect(client.list()).rejects.toThrow('tool-names');
  rmSync(join(client.home, 'tool-names'));
  expect(await client.names()).toContain('ask');
});
