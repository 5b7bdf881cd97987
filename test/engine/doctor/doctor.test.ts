import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { rgPath } from '@vscode/ripgrep';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createBelay } from '../../../src/belay.ts';
import { runDoctor } from '../../../src/engine/doctor/doctor.ts';
import { FORMAT } from '../../../src/engine/store/migrations.ts';
import { Store } from '../../../src/engine/store/store.ts';
import { node, offering } from '../../mcp/client/rig.ts';
import { cliProject } from '../../rigs/cli.ts';
import { never } from '../../rigs/engine.ts';
import { tempFolder, writeFiles } from '../../rigs/folders.ts';
import { failure, MODEL, startScriptedModel } from '../../rigs/scripted-model.ts';
import { freePort } from '../../rigs/ports.ts';
import { canIsolate, startHosts } from '../../rigs/sshd.ts';

const PING = { calls: [['ping', { word: 'ok' }]] };
const quiet = { info() {}, warn() {}, error() {} };

async function setUp(config = {}, { files, replies = [PING] } = {}) {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  model.script(...replies);
  const whole = { baseUrl: model.url, model: MODEL, ...config };
  const text = typeof config === 'string' ? config : JSON.stringify(whole, null, 2);
  const home = tempFolder({ 'config.json': text });
  const folders = [tempFolder(files)];

  /** The findings, by their area and name. */
  async function examine(options) {
    const findings = await runDoctor({
      start: (own) => createBelay({ home, folders: () => folders, ...own }),
      folders,
      ripgrep: async () => rgPath,
      onFinding() {},
      ...options,
    });
    return Object.groupBy(findings, ({ area, name }) => (name ? `${area} ${name}` : area));
  }
  return { model, home, folder: folders[0], db: join(home, 'belay.db'), examine };
}

const finding = (status, text, more) => [{ status, text: expect.stringMatching(text), ...more }];

test('a sound setup is found sound, and no store is made', async () => {
  const { db, examine } = await setUp({
    contextTokens: 32_000,
    mcpServers: { a: offering(['x']) },
  });
  expect(await examine()).toMatchObject({
    [`model ${MODEL}`]: finding('ok', /calls tools. Context: 32000/),
    'server a': finding('ok', /Tools: 1/),
    ripgrep: finding('ok', /^Version \d/),
    store: finding('ok', /made on first use/),
    config: finding('ok', /No mistake/),
  });
  expect(existsSync(db)).toBe(false);
});

test('each named model is tried on its own', async () => {
  const models = {
    small: { model: MODEL, contextTokens: 4096 },
    gone: { model: 'gone' },
    away: { model: MODEL, baseUrl: `http://127.0.0.1:${await freePort()}/v1` },
    keyless: { model: MODEL, provider: 'ollama', apiKey: '${NO_SUCH_KEY}' },
  };
  const { examine } = await setUp({ models }, { replies: [{ text: 'Hi' }, { text: 'Hi' }] });
  expect(await examine()).toMatchObject({
    [`model ${MODEL}`]: finding('warning', /did not call a tool/, { fix: 'model' }),
    'model small': finding('failed', /4096 tokens is too small/),
    'model gone': finding('failed', /no model named gone/, { fix: 'model' }),
    'model away': finding('failed', /Could not reach.*server is running/),
    'model keyless': finding('failed', /NO_SUCH_KEY/),
  });
});

test('what hangs is given up, and holds nothing else back', async () => {
  const mcpServers = { mute: node('-e', 'process.stdin.resume()'), gone: { command: '/no/such' } };
  const { examine } = await setUp({ mcpServers, colour: 1 }, { replies: [{ wait: never }] });
  const found = await examine({ seconds: 4 });
  expect(found).toMatchObject({
    [`model ${MODEL}`]: finding('failed', /No answer within 4 s/),
    'server mute': finding('failed', /No answer within 4 s/),
    'server gone': finding('failed', /no\/such/, { fix: 'edit' }),
    config: finding('warning', /"colour" is not a setting/),
  });
});

test('nothing untrusted is started or contacted', async () => {
  const mark = join(tempFolder(), 'ran');
  const code = `process.getBuiltinModule('fs').writeFileSync(${JSON.stringify(mark)}, '')`;
  const theirs = await startScriptedModel();
  onTestFinished(() => theirs.close());
  const project = { baseUrl: theirs.url, mcpServers: { theirs: node('-e', code) } };
  const files = { '.belay/config.json': JSON.stringify(project), '.belay/tools/run.js': code };
  const { examine } = await setUp({}, { files });
  const { config } = await examine();
  const waiting = config.filter(({ fix }) => fix === 'trust');
  expect(waiting.map(({ text }) => text).join()).toMatch(/baseUrl.*mcpServers.theirs.*run/);
  expect([existsSync(mark), theirs.connections()]).toEqual([false, 0]);
});

test('APIs, scripts, agents and skills are checked', async () => {
  const config = {
    openapi: [{ name: 'shop', spec: 'missing.yaml' }],
    a2a: [{ name: 'far', url: `http://127.0.0.1:${await freePort()}` }],
    agents: { mine: { command: process.execPath }, lost: { command: 'no-such-agent' } },
  };
  const files = { '.belay/skills/bad/SKILL.md': '---\nname: [\n---\nText' };
  const { examine, folder, home } = await setUp(config, { files });
  writeFiles(home, { 'tools/broken.js': 'export default {' });
  expect(await examine()).toMatchObject({
    'api shop': [{ status: 'failed' }],
    'script broken.js': [{ status: 'failed', file: join(home, 'tools/broken.js') }],
    'agent far': [{ status: 'failed' }],
    'agent mine': finding('ok', /Installed/),
    'agent lost': finding('failed', /not installed/),
    config: expect.arrayContaining([
      expect.objectContaining({ file: join(folder, '.belay/skills/bad/SKILL.md'), fix: 'edit' }),
    ]),
  });
});

test('a broken config and a broken store are both told of, and left as they are', async () => {
  const [host] = await startHosts(['web-1'], { recorder: true });
  const text = '{\n  "model": "m",\n  "safety": oops\n}';
  const { home, db, examine } = await setUp(text);
  writeFileSync(db, 'This is no database. '.repeat(50), { mode: 0o600 });
  const file = join(home, 'config.json');
  expect(await examine({ hosts: ['web-1'] })).toMatchObject({
    config: finding('failed', /double quotes[^]*Until this is mended/, { file, line: 3 }),
    store: finding('failed', /restore a backup[^]*not a database/),
    ripgrep: [{ status: 'ok' }],
    'host web-1': [{ status: 'ok' }],
  });
  expect(readFileSync(db, 'utf8')).toBe('This is no database. '.repeat(50));
  expect([readFileSync(file, 'utf8'), host.commands()]).toEqual([text, []]);
});

test('a store is checked for its format, its pages and who may read it', async () => {
  const { home, db, examine } = await setUp();
  await (await Store.open(home)).close();
  const store = async () => (await examine()).store;
  expect(await store()).toMatchObject(finding('ok', `intact, in format ${FORMAT}`));

  chmodSync(db, 0o644);
  expect(await store()).toContainEqual(expect.objectContaining(finding('warning', /chmod/)[0]));
  expect(statSync(db).mode & 0o777).toBe(0o644);
  chmodSync(db, 0o600);

  const whole = readFileSync(db);
  const newer = new DatabaseSync(db);
  newer.exec('update format set version = 999');
  newer.close();
  expect(await store()).toMatchObject(finding('failed', /newer Belay/));

  const damaged = whole.fill(0xff, whole.length - 4096);
  writeFileSync(db, damaged);
  expect(await store()).toMatchObject(finding('failed', /cannot be used/));
  expect(readFileSync(db).equals(damaged)).toBe(true);
});

test('a store that another program keeps locked is not called sound, nor damaged', async () => {
  const { home, db, examine } = await setUp();
  await (await Store.open(home)).close();
  const other = new DatabaseSync(db);
  onTestFinished(() => other.close());
  other.exec('begin immediate');
  expect((await examine()).store).toMatchObject(finding('failed', /^Another program keeps/));
});

test('an MCP server that is down says what to mend', async () => {
  const site = createServer((_, response) => response.end('<html>'));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void site.close());
  const mcpServers = {
    site: { url: `http://127.0.0.1:${site.address().port}` },
    shut: { url: `http://127.0.0.1:${await freePort()}` },
    lost: node(join(tempFolder(), 'server.js')),
  };
  const { examine } = await setUp({ mcpServers });
  expect(await examine()).toMatchObject({
    'server site': finding('failed', /not answer like an MCP server/),
    'server shut': finding('failed', /that it is running/),
    'server lost': finding('failed', /Error: Cannot find module/),
  });
});

test("an engine on a scratch store does not tidy the real store's home", async () => {
  const home = tempFolder();
  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  async function plansToTidy(store) {
    timers.mockClear();
    await (await createBelay({ home, folders: () => [], log: quiet, store })).close();
    return timers.mock.calls.some(([work]) => String(work).includes('tidy'));
  }
  expect([await plansToTidy({ scratch: true }), await plansToTidy({})]).toEqual([false, true]);
});

test('hosts are signed in to, but no key is trusted and nothing is run', async () => {
  const [known] = await startHosts(['web-1'], { recorder: true });
  const [unknown] = await startHosts(['web-2'], { recorder: true, known: false });
  const [other] = await startHosts(['other'], { recorder: true });
  const knownHosts = () => readFileSync(join(homedir(), '.ssh/known_hosts'), 'utf8');
  const before = knownHosts();
  const { examine } = await setUp({ ssh: { groups: { web: ['web-1', 'web-2'] } } });
  expect(await examine({ hosts: ['db-*'] })).toMatchObject({
    'host web-1': finding('ok', /signs in/),
    'host web-2': finding('failed', /is unknown/, { fix: 'connect' }),
    'host db-*': finding('failed', /matches no host/),
  });
  expect([known.commands(), unknown.signIns(), other.signIns()]).toEqual([[], 0, 0]);
  expect(knownHosts()).toBe(before);
});

test.runIf(canIsolate)('a password is never asked for, but one that is kept is used', async () => {
  const password = 'correct horse';
  await startHosts(['old'], { key: false, recorder: true, account: { password } });
  const { examine } = await setUp();
  expect((await examine({ hosts: ['old'] }))['host old']).toMatchObject(
    finding('warning', /asks for a password/),
  );
  const found = await examine({ hosts: ['old'], remembered: async () => password });
  expect(found['host old']).toMatchObject([{ status: 'ok' }]);
});

test('no secret is shown, whoever quotes it', async () => {
  const [key, token, password] = [
    'plain-words-of-a-key',
    'plain-words-of-a-token',
    'hunter2hunter',
  ];
  vi.stubEnv('MY_KEY', key);
  onTestFinished(() => vi.unstubAllEnvs());
  const leak = node('-e', 'console.error("got", process.env.API_TOKEN); process.exit(1)');
  const config = {
    apiKey: '${MY_KEY}',
    models: { far: { model: 'm', baseUrl: `http://me:${password}@127.0.0.1:${await freePort()}` } },
    mcpServers: { leak: { ...leak, env: { API_TOKEN: token } } },
  };
  const { examine } = await setUp(config, { replies: [failure(400, `I dislike ${key}`)] });
  const text = JSON.stringify(await examine());
  expect(text).toMatch(/I dislike \[/);
  expect(text).toMatch(/got \[secret:/);
  const mistaken = await setUp({ apiKey: key });
  const all = text + JSON.stringify(await mistaken.examine());
  for (const secret of [key, token, password]) expect(all).not.toContain(secret);
});

test('the command names the config and the variable that are in use', async () => {
  const { home, run } = await cliProject();
  const unnamed = await run(['doctor'], { env: { BELAY_MODEL: '' } });
  expect(unnamed.stdout).toContain(`"model" in ${home}/config.json`);
  const mistaken = await run(['doctor'], { env: { BELAY_BASE_URL: 'no URL' } });
  expect(mistaken.stdout).toMatch(/^ +BELAY_BASE_URL$/m);
});

test('the command exits with 0 when all is well, and else with 1 and the fix', async () => {
  const { model, run } = await cliProject();
  model.script(PING, failure(401, 'No.'));
  expect(await run(['doctor'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/✓ Model scripted-model: [^]*All is well/),
  });
  const { code, events } = await run(['doctor', '--json']);
  expect([code, events().filter(({ status }) => status !== 'ok')]).toMatchObject([
    1,
    [{ area: 'model', fix: expect.stringContaining('BELAY_API_KEY') }],
  ]);
});
