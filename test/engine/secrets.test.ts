// Secrets on their way through the whole engine. The only commands that run here print text.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { builtInTools } from '../../src/engine/tools/built-in.ts';
import { command, edit, read, startEngine, toolMessages } from '../rigs/engine.ts';
import { bodyLines, privateKey, random, TOKENS } from './safety/secrets/samples.ts';

afterEach(() => vi.unstubAllEnvs());

const TOKEN = TOKENS.github;
const PASSWORD = random(14);
const CONFIG = `host: db\npassword: ${PASSWORD}\ntoken: ${TOKEN}\nport: 1\n`;
const search = (pattern, path) => ['search_files', { pattern, path }];

/** Runs calls without asking, unless `settings` say otherwise. */
async function start({ files, settings, ...options } = {}) {
  const engine = await startEngine({
    files: { 'app.yml': CONFIG, ...files },
    settings: { safety: 'permissive', ...settings },
    ...options,
  });
  return {
    ...engine,
    maskOf: (value) => engine.belay.secrets.maskOf(value),
    text: (path) => readFileSync(join(engine.folder, path), 'utf8'),
    /** What the model is told about these calls. */
    async results(...calls) {
      engine.model.script({ calls }, { text: 'Done.' });
      expect(await engine.chat.turn(`Step ${engine.model.requests.length}.`)).toMatchObject({
        type: 'done',
        reason: expect.stringMatching(/finished|declined/),
      });
      return toolMessages(engine.model).slice(-calls.length);
    },
  };
}

async function startWithShell(options) {
  const engine = await start(options);
  const { open } = await engine.openWindow({ tools: builtInTools });
  // `results` goes on to use this conversation.
  return Object.assign(engine, { chat: Object.assign(engine.chat, await open()) });
}

/** The database and saved output. The versions of edited files are raw by design. */
function storedFiles(home) {
  const paths = readdirSync(home, { recursive: true });
  const stored = paths.filter((path) => /^belay\.db|[\\/]outputs[\\/]/.test(path));
  return stored.map((path) => join(home, path));
}

/** `mask` shows that each place was really looked into. */
async function expectNowhere({ belay, chat, model, home, logged }, values, mask) {
  await belay.close();
  const places = {
    requests: JSON.stringify(model.requests),
    events: JSON.stringify(chat.events),
    store: storedFiles(home)
      .map((path) => readFileSync(path, 'latin1'))
      .join(''),
  };
  for (const [name, text] of Object.entries(places)) expect(text.includes(mask), name).toBe(true);
  // Half of a value is a leak too.
  const halves = values.flatMap((value) => [value.slice(0, 12), value.slice(-12)]);
  for (const [name, text] of Object.entries({ ...places, log: logged.join('\n') })) {
    const leaked = halves.filter((half) => text.includes(half));
    expect(leaked, name).toEqual([]);
  }
}

describe('a key is absent from requests, events, the store and the log', () => {
  test.each([read('app.yml'), search('password|token')])('when reached by %s', async (...call) => {
    const engine = await start();
    await engine.results(call);
    await expectNowhere(engine, [PASSWORD, TOKEN], engine.maskOf(TOKEN));
  });

  test('when the user writes it, and when a host logs it', async () => {
    const engine = await start();
    engine.model.script({ text: 'Noted.' });
    await engine.chat.turn(`${TOKEN} fails，数据库密码是${PASSWORD}`);
    engine.belay.log.error(new Error(`401 for ${TOKEN}`));
    expect(engine.logged.join()).toContain(`401 for ${engine.maskOf(TOKEN)}`);
    await expectNowhere(engine, [PASSWORD, TOKEN], engine.maskOf(PASSWORD));
  });

  test.each([
    ['at once', 'cat app.yml'],
    ['on standard error', 'cat app.yml >&2'],
    [
      'in pieces',
      'head -c 26 app.yml; sleep 0.1; head -c 60 app.yml | tail -c +27; sleep 0.1; tail -c +61 app.yml',
    ],
  ])('when a command prints it %s', async (_, text) => {
    const engine = await startWithShell();
    const [result] = await engine.results(command(text));
    expect(result).toContain(engine.belay.secrets.mask(CONFIG));
    await expectNowhere(engine, [PASSWORD, TOKEN], engine.maskOf(TOKEN));
  });

  test('when it lies in the middle of output that is saved to a file', async () => {
    const engine = await startWithShell();
    const [result] = await engine.results(command('seq 20000; cat app.yml; seq 20000'));
    expect(result).not.toContain('token:');
    const args = { handle: /out-\w+/.exec(result)[0], pattern: 'token|password' };
    const [found] = await engine.results([
      'call_tool',
      { name: 'analyze_output', arguments: args },
    ]);
    expect(found).toContain(`token: ${engine.maskOf(TOKEN)}`);
    await expectNowhere(engine, [PASSWORD, TOKEN], engine.maskOf(TOKEN));
  });
});

describe('a part of a file gives no secret away', () => {
  const key = privateKey('PRIVATE KEY', 300);
  const indented = key.replaceAll(/^/gm, '    ');

  test.each([
    ['plain', key],
    ['in YAML', `signer: |\n${indented}`],
    ['with CRLF', key.replaceAll('\n', '\r\n')],
    ['with long lines', privateKey('PRIVATE KEY', 300, 76)],
    ['in Java', key.replaceAll(/^.+$/gm, '    "$&\\n" +')],
  ])('each line of a private key, %s, read or found alone', async (_, content) => {
    const engine = await start({ files: { 'notes.txt': content } });
    const lines = content.match(/[A-Za-z\d+/]{16,}/g);
    expect(lines.join('')).toBe(bodyLines(key).join(''));
    const calls = lines.flatMap((line, index) => [
      ['read_file', { path: 'notes.txt', offset: index + 3, limit: 1 }],
      search(line.slice(0, 5).replaceAll('+', '\\+')),
    ]);
    const results = await engine.results(...calls);
    for (const line of lines) {
      expect(results).toContainEqual(
        expect.stringMatching(`^notes.txt.*${engine.maskOf(line).slice(1, -1)}`),
      );
    }
    await expectNowhere(engine, lines, engine.maskOf(lines[1]));
  });

  test.each([
    ['whose name is on the line before', `- name: DB_PASSWORD\n  value: ${PASSWORD}\n`, 'value'],
    ['that a long line is cut in', `${'x '.repeat(138)}redis://u:${PASSWORD}-more@db\n`, 'redis'],
  ])('a search hit on a value %s', async (_, content, pattern) => {
    const { results } = await start({ files: { 'b.yml': content } });
    const [result] = await results(search(pattern));
    expect(result).toContain('[secret:');
    expect(result).not.toContain(PASSWORD.slice(0, 6));
  });
});

describe('editing', () => {
  test('around a mask keeps the real value, and the approval holds none', async () => {
    const engine = await start({ settings: { safety: 'balanced' } });
    const { model, chat, maskOf, text } = engine;
    const line = `password: ${maskOf(PASSWORD)}`;
    const change = edit('app.yml', `host: db\n${line}`, `host: db2\n${line} # rotate`);
    model.script({ calls: [read('app.yml')] }, { calls: [change] }, { text: 'Done.' });
    await chat.send('Move to db2.');
    const approval = await chat.next('approval');
    expect(approval.proposal.patch).toContain(`+${line} # rotate`);
    await chat.answer(approval);
    await chat.next('done');
    expect(text('app.yml')).toBe(CONFIG.replace('db', 'db2').replace('\nt', ' # rotate\nt'));
    await expectNowhere(engine, [PASSWORD, TOKEN], maskOf(TOKEN));
  });

  test('never writes a mask into a file', async () => {
    const { results, maskOf, text, folder } = await start({ files: { 'b.yml': 'token:\n' } });
    const told = await results(
      ['write_file', { path: 'c.yml', content: `token: ${maskOf(TOKEN)}\n` }],
      edit('b.yml', 'token:', `token: ${maskOf(TOKEN)}`),
    );
    expect(told).toEqual(Array(2).fill(expect.stringContaining('is a mask')));
    expect([text('b.yml'), existsSync(join(folder, 'c.yml'))]).toEqual(['token:\n', false]);
  });
});

describe('any other changing call that holds a mask is refused', () => {
  test('a command, though the same one runs without the mask', async () => {
    const { results, maskOf, commands } = await start();
    const [result] = await results(command(`deploy '${maskOf(TOKEN)}'`), command('deploy now'));
    expect(result).toMatch(/^Refused.*mask/);
    expect(commands).toEqual(['deploy now']);
  });

  test.each([
    ['plain', (mask) => mask],
    ['escaped in its JSON', (mask) => mask.replace('[', '\\u005b')],
  ])('a tool of any kind, with the mask %s', async (_, spell) => {
    const run = vi.fn(async () => ({ success: true, message: 'Sent.' }));
    const send = {
      name: 'send',
      description: 'Sends a text.',
      parameters: z.object({ text: z.string() }),
      prepare: async () => ({
        rating: { level: 'medium', reason: { code: 'unknown-program' } },
        proposal: { kind: 'command', command: 'send' },
        run,
      }),
    };
    const { results, maskOf } = await start({ tools: [send] });
    const told = await results(
      ['send', `{"text":"${spell(maskOf(TOKEN))}"}`],
      ['send', { text: 'hi' }],
    );
    expect(told).toEqual([expect.stringMatching(/^Refused.*mask/), 'Sent.']);
    expect(run).toHaveBeenCalledOnce();
  });
});

describe("Belay's own key", () => {
  const key = `team-${random(20)}`;

  test.each([
    ['BELAY_API_KEY', {}],
    ['TEAM_LLM', { apiKey: '${TEAM_LLM}' }],
  ])('in %s is not inherited by commands, under any name', async (name, settings) => {
    for (const each of [name, 'A_COPY']) vi.stubEnv(each, key);
    vi.stubEnv('ORDINARY', 'kept');
    const files = { 'b.txt': `${key}\n`, 'show.sh': `echo "<$${name}><$A_COPY><$ORDINARY>"` };
    const engine = await startWithShell({ settings, rules: { apiKey: key }, files });
    const [inherited, file] = await engine.results(command('sh show.sh'), read('b.txt'));
    expect(inherited).toContain('<><><kept>');
    expect(file).toContain(engine.maskOf(key));
    await expectNowhere(engine, [key], engine.maskOf(key));
  });
});
