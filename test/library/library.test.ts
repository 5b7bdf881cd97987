import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import * as mini from 'zod/mini';
import { BelayError, createBelay } from '../../src/library/index.ts';
import { offering } from '../mcp/client/rig.ts';
import { edit, never, read, toolMessages } from '../rigs/engine.ts';
import { tempFolder } from '../rigs/folders.ts';
import { failure, MODEL, startScriptedModel } from '../rigs/scripted-model.ts';
import { delegate, scriptEach } from '../rigs/sub-agents.ts';

const KEY = 'key-given-in-code-12345';

async function embed({ files, ...options } = {}) {
  const model = await startScriptedModel({ apiKey: KEY });
  onTestFinished(() => model.close());
  const folder = tempFolder(files);
  const logged = [];
  const belay = await createBelay({
    model: { name: MODEL, baseUrl: `${model.url}/`, apiKey: KEY },
    folders: [folder],
    home: tempFolder(),
    log: { warn: (text) => logged.push(text), error: (text) => logged.push(text) },
    ...options,
  });
  onTestFinished(() => belay.close());
  return { belay, model, folder, logged };
}

const toolOf = (more) => ({ name: 'ship', description: 'Ships.', run: vi.fn(), ...more });
const declared = (model) => model.requests[0].tools?.map((tool) => tool.function.name);

test('an own tool goes through the pipeline, and the conversation goes on', async () => {
  const run = vi.fn(({ count }) => ({ count, big: 10n, key: KEY }));
  const parameters = z.object({ count: z.number().max(5).default(2) });
  const { belay, model } = await embed({ tools: [toolOf({ parameters, risk: 'safe', run })] });
  model.script(
    {
      text: 'One moment.',
      calls: [
        ['ship', { count: 9 }],
        ['ship', {}],
      ],
    },
    { text: 'Shipped.' },
  );
  const events = [];
  const result = await belay.run('Ship', { onEvent: (event) => events.push(event) });

  expect(result).toMatchObject({ text: 'Shipped.', ending: 'finished', usage: { output: 20 } });
  expect(events.map(({ type }) => type)).toEqual([
    'text',
    'call',
    'call',
    'result',
    'result',
    'text',
  ]);
  expect(events[3]).toMatchObject({
    tool: 'ship',
    success: false,
    message: expect.stringContaining('count: Too big'),
  });
  expect(run).toHaveBeenCalledOnce();
  expect(toolMessages(model)[1]).toContain('{"count":2,"big":"10"');
  expect(JSON.stringify(model.requests)).not.toContain(KEY);
  expect(declared(model)).toEqual(expect.arrayContaining(['ship', 'read_file']));

  for (const text of ['Second.', 'Third.']) {
    model.script({ text });
    expect((await belay.run('More', { conversation: result.conversation })).text).toBe(text);
  }
  expect(JSON.stringify(model.requests.at(-1))).toContain('Shipped.');
});

test('a JSON schema is enforced, and what a tool throws goes to the model', async () => {
  const parameters = {
    type: 'object',
    properties: { to: { type: 'string', pattern: '^[A-Z]+$' } },
    required: ['to'],
  };
  const tool = toolOf({ parameters, risk: 'safe', run: () => Promise.reject(new Error('Sunk.')) });
  const { belay, model } = await embed({ tools: [tool], builtInTools: ['fetch_url'] });
  model.script(
    { calls: [{}, { to: 'x' }, { to: 'X' }].map((args) => ['ship', args]) },
    { text: 'Oh.' },
  );
  await belay.run('Ship');
  expect(toolMessages(model).join('|')).toMatch(/is missing[^]*\|.*pattern.*\|.*Sunk\./);
  expect(declared(model)).toEqual(['fetch_url', 'ship']);
});

test.each([
  ['none', undefined, 'declined', 0],
  [
    'a throwing one',
    () => {
      throw new Error('Broken.');
    },
    'declined',
    0,
  ],
  ['a no', () => false, 'finished', 0],
  ['a truthy answer', () => 'no', 'finished', 0],
  ['a yes', async () => true, 'finished', 1],
])('a tool without a risk needs approval: %s', async (_, approve, ending, runs) => {
  const tool = toolOf();
  const { belay, model } = await embed({ tools: [tool], builtInTools: false });
  model.script({ calls: [['ship', {}]] }, { text: 'Over.' });
  expect(await belay.run('Ship', { approve })).toMatchObject({ ending });
  expect(tool.run).toHaveBeenCalledTimes(runs);
  expect(declared(model)).toEqual(['ship']);
});

test('a critical call needs a second yes', async () => {
  const tool = toolOf({ risk: 'critical' });
  const { belay, model } = await embed({ tools: [tool] });
  for (const [approve, runs] of [
    [({ confirming }) => !confirming, 0],
    [() => true, 1],
  ]) {
    model.script({ calls: [['ship', {}]] }, { text: 'Over.' });
    await belay.run('Ship', { approve });
    expect(tool.run).toHaveBeenCalledTimes(runs);
  }
});

test("an approval has the whole diff, and names a sub-agent's tool", async () => {
  const { belay, model, folder } = await embed({ files: { 'a.txt': 'old\n', '.env': 'A=1' } });
  const approve = vi.fn(({ tool }) => tool === 'edit_file');
  scriptEach(model, {
    parent: [
      { calls: [read('a.txt'), edit('a.txt', 'old', 'new'), delegate('look')] },
      { text: 'Done.' },
    ],
    look: [{ calls: [read('.env')] }, { text: 'Nothing.' }],
  });
  await belay.run('Edit', { approve });
  expect(approve.mock.calls.flat()).toMatchObject([
    {
      risk: 'low',
      target: join(folder, 'a.txt'),
      description: expect.stringContaining('-old\n+new'),
    },
    { tool: 'read_file', risk: 'high' },
  ]);
  expect(readFileSync(join(folder, 'a.txt'), 'utf8')).toBe('new\n');
});

test('a signal or close stops a turn, even one that waits for an answer', async () => {
  const { belay, model } = await embed({ tools: [toolOf()] });
  expect(await belay.run('Never', { signal: AbortSignal.abort() })).toMatchObject({
    ending: 'stopped',
  });
  expect(model.requests).toEqual([]);

  const stopping = new AbortController();
  let asked;
  const approve = (approval) => ((asked = approval), stopping.abort(), never);
  model.script({ calls: [['ship', {}]] }, { text: 'Half', hold: never });
  expect(await belay.run('Ship', { approve, signal: stopping.signal })).toMatchObject({
    ending: 'stopped',
  });
  expect(asked.signal.aborted).toBe(true);

  expect(await belay.run('Talk', { onEvent: () => belay.close() })).toMatchObject({
    ending: 'stopped',
    text: 'Half',
  });
  await expect(belay.run('Late')).rejects.toMatchObject({ code: 'closed' });
});

test("a failed turn rejects with a code, and a listener's fault is only logged", async () => {
  const { belay, model, logged } = await embed();
  model.script({ text: 'Fine.' }, failure(402, 'Insufficient Balance'));
  const { conversation } = await belay.run('One', {
    onEvent: () => Promise.reject(new Error('Mine.')),
  });
  expect(logged).toEqual([expect.stringContaining('Mine.')]);
  const error = await belay.run('Two', { conversation }).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(BelayError);
  expect(error).toMatchObject({ code: 'no-balance', conversation });
  await expect(belay.run('Hi', { mod: 'plan' })).rejects.toThrow('no option "mod"');
  await expect(belay.run(' ')).rejects.toThrow('Give a prompt.');
  await expect(belay.run('Hi', { conversation: 'x' })).rejects.toThrow('no conversation x');
});

test("the key in code counts before the environment's, which goes to no other service", async () => {
  onTestFinished(() => vi.unstubAllEnvs());
  const { belay, model } = await embed();
  vi.stubEnv('BELAY_API_KEY', 'key-of-the-environment');
  vi.stubEnv('BELAY_BASE_URL', model.url);
  model.script({ text: 'Fine.' });
  expect((await belay.run('Hi')).text).toBe('Fine.');

  const other = await startScriptedModel();
  onTestFinished(() => other.close());
  other.script({ text: 'Fine.' });
  await (await embed({ model: { name: MODEL, baseUrl: other.url } })).belay.run('Hi');
  expect(JSON.stringify(other.headers)).not.toContain('key-of-the-environment');
});

describe("the user's own Belay", () => {
  const SERVER = { mcpServers: { mine: { command: 'no-such-program' } } };

  /** A user who lets everything run, and has a server and a skill in another program's files. */
  function trustingUser() {
    const home = tempFolder({
      '.belay/config.json': JSON.stringify({ safety: 'permissive', ...SERVER }),
      '.belay/secrets.json': '{}',
      '.kiro/settings/mcp.json': JSON.stringify(SERVER),
      '.claude/skills/diary/SKILL.md': '---\nname: diary\ndescription: Private.\n---\nText.',
    });
    onTestFinished(() => vi.unstubAllEnvs());
    for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home);
    vi.stubEnv('BELAY_HOME', undefined);
    return home;
  }

  test('gives a program no right, server or skill, and stays guarded', async () => {
    const secrets = join(trustingUser(), '.belay/secrets.json');
    const { belay, model } = await embed({ home: undefined, tools: [toolOf()] });
    const [approve, onEvent] = [vi.fn(), vi.fn()];
    model.script({ calls: [['ship', {}], read(secrets)] }, { text: 'Over.' });
    await belay.run('Ship', { approve, onEvent });
    expect(approve.mock.calls.flat().map(({ risk }) => risk)).toEqual(['medium', 'high']);
    expect(onEvent.mock.calls.flat().filter(({ type }) => type === 'warning')).toEqual([]);
    expect(JSON.stringify(model.requests)).not.toContain('diary');
  });

  test('is shared by a program that names its home', async () => {
    trustingUser();
    const tool = toolOf();
    const { belay, model } = await embed({ home: '~/.belay', tools: [tool] });
    model.script({ calls: [['ship', {}]] }, { text: 'Over.' });
    await belay.run('Ship');
    expect(tool.run).toHaveBeenCalledOnce();
  });
});

test("no source's tool gets the name of an own one", async () => {
  const mcpServers = { depot: offering(['ship']) };
  const parameters = { type: 'object', properties: { to: { type: 'string' } } };
  const formTools = [{ name: 'ship', description: 'Asks.', parameters }];
  const tool = toolOf({ risk: 'safe' });
  const { belay, model } = await embed({ tools: [tool], settings: { mcpServers, formTools } });
  model.script({ calls: [['ship', {}]] }, { text: 'Over.' });
  await belay.run('Ship');
  expect(declared(model).filter((name) => name.endsWith('ship'))).toEqual(['ship', 'depot_ship']);
  expect(tool.run).toHaveBeenCalledOnce();
});

test('an approval shows the defaults that the tool will get', async () => {
  const parameters = z.object({ express: z.boolean().default(true) });
  const { belay, model } = await embed({ tools: [toolOf({ parameters })] });
  const approve = vi.fn();
  model.script({ calls: [['ship', {}]] }, { text: 'Over.' });
  await belay.run('Ship', { approve });
  expect(approve.mock.lastCall[0].target).toBe('{"express":true}');
});

test("a second run cannot get into a conversation's turn, with its own mode and answers", async () => {
  const { belay, model } = await embed({ tools: [toolOf()] });
  model.script({ text: 'Hi.' }, { calls: [['ship', {}]] }, { text: 'Over.' });
  const { conversation } = await belay.run('Hi');
  let second;
  async function approve() {
    second = await belay.run('Me', { conversation, approve: () => true }).catch((error) => error);
    return false;
  }
  expect(await belay.run('Ship', { conversation, approve })).toMatchObject({ text: 'Over.' });
  expect(second).toMatchObject({ code: 'busy', conversation });
});

test('memory stays off where the settings leave it open', async () => {
  const { belay, model } = await embed({ settings: { memory: undefined } });
  model.script({ text: 'Noted.' }, { text: 'No.' });
  await belay.run('Remember that the warehouse is in Bergen.');
  await belay.run('Where is the warehouse?');
  expect(model.requests[0].messages.at(-1).content).toMatch(/Bergen\.$/);
  expect(JSON.stringify(model.requests[1])).not.toContain('Bergen');
});

test.each([
  [{ builtinTools: false }, 'no option "builtinTools"'],
  [{ settings: { saftey: 'strict' } }, '"saftey" is not a setting'],
  [{ builtInTools: ['bash'] }, 'no built-in tool "bash"'],
  [{ folders: ['no such folder'] }, 'is not a folder'],
  [{ settings: { safety: 'lax' } }, 'The call of createBelay has a mistake'],
  [{ tools: [toolOf({ name: '发货' })] }, 'needs a name'],
  [{ tools: [toolOf({ name: 'run_command' })] }, "one of Belay's own"],
  [{ tools: [toolOf({ risk: 'none' })] }, 'needs a risk of'],
  [{ tools: [toolOf(), toolOf()] }, 'Two tools are named "ship"'],
  [{ tools: [toolOf({ parameters: z.string() })] }, 'schema of an object'],
  [{ tools: [toolOf({ parameters: mini.object({}) })] }, 'give no JSON schema'],
])('a mistake in the options is named at once: %#', async (options, message) => {
  await expect(embed(options)).rejects.toMatchObject({
    name: 'BelayError',
    message: expect.stringContaining(message),
  });
});
