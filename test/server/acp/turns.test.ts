import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { command, edit, lastMessage, never, read, toolMessages } from '../../rigs/engine.ts';
import { tempFolder } from '../../rigs/folders.ts';
import { MODEL, startScriptedModel } from '../../rigs/scripted-model.ts';
import { startAcp } from './rig.ts';

const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const steps = [
  { text: 'Look', done: true },
  { text: 'Mend', done: false },
  { text: 'Test', done: false },
];

test('a turn arrives as thoughts, text, calls, a plan and usage, and a load replays the same', async () => {
  const { editor, session, model, folder, start, logged } = await startAcp({
    files: { '说明 a.md': 'one\n```\ntwo\n' },
    settings: {
      safety: 'permissive',
      contextTokens: 100_000,
      price: { input: 1, output: 2, currency: 'CNY' },
    },
  });
  const path = join(folder, '说明 a.md');
  model.script(
    {
      reasoning: 'Let me look.',
      calls: [read('说明 a.md'), ['update_plan', { steps }], ['read_file', '{']],
    },
    { calls: [edit('说明 a.md', 'two', '二')] },
    { text: 'It is mended now, I think.' },
  );
  expect(await session.prompt('Mend it')).toBe('end_turn');

  expect(editor.text('agent_thought_chunk')).toBe('Let me look.');
  expect(editor.text()).toBe('It is mended now, I think.');
  expect(editor.all('user_message_chunk')).toEqual([]);
  expect(editor.cards()).toMatchObject([
    { title: 'Read 说明 a.md', kind: 'read', status: 'completed', locations: [{ path }] },
    { kind: 'other', status: 'completed' },
    { kind: 'read', status: 'failed' },
    {
      title: 'Edit 说明 a.md',
      kind: 'edit',
      content: [{ type: 'diff', path, oldText: 'one\n```\ntwo\n', newText: 'one\n```\n二\n' }],
    },
  ]);
  expect(editor.cards()[0].content[0].content.text).toMatch(/^````\n[^]*two[^]*\n````$/);
  expect(editor.all('plan')[0].entries.map(({ status }) => status)).toEqual([
    'completed',
    'in_progress',
    'pending',
  ]);
  const usage = editor.all('usage_update').at(-1);
  expect(usage).toMatchObject({ size: 100_000, cost: { currency: 'CNY' } });
  expect(usage.used).toBeGreaterThan(500);
  expect(editor.all('session_info_update')[0].title).toBe('Mend it');
  await editor.end();

  const later = await start();
  const { sessionId } = session;
  await later.agent.request('session/load', { sessionId, cwd: folder, mcpServers: [] });
  expect(later.text('user_message_chunk')).toBe('Mend it');
  expect(later.text()).toBe(editor.text());
  expect(later.cards()).toEqual(editor.cards());
  expect(later.all('usage_update').at(-1)).toEqual(usage);
  model.script({ text: 'Yes.' });
  await later.agent.request('session/prompt', {
    sessionId,
    prompt: [{ type: 'text', text: 'Sure?' }],
  });
  expect(JSON.stringify(model.requests.at(-1))).toContain('mended now');
  expect(logged).toEqual([]);
});

test('sessions in two folders run at once, and are listed and loaded by folder', async () => {
  const { editor, session, model, folder } = await startAcp({ files: { 'a.txt': 'first' } });
  const other = tempFolder({ 'a.txt': 'second' });
  const second = await editor.open(other);
  const held = Promise.withResolvers();
  model.script({ hold: held.promise, calls: [read('a.txt')] });
  const waiting = session.prompt('One');
  await expect.poll(() => model.requests.length).toBe(1);
  model.script({ calls: [read('a.txt')] }, { text: 'Done.' }, { text: 'Done.' });
  await second.prompt('Two');
  expect(toolMessages(model)[0]).toContain('second');
  held.resolve();
  await waiting;
  expect(toolMessages(model)[0]).toContain('first');

  const list = async (params) => (await editor.agent.request('session/list', params)).sessions;
  expect(await list({ cwd: other })).toMatchObject([
    { sessionId: second.sessionId, cwd: other, title: 'Two' },
  ]);
  expect(await list({})).toHaveLength(2);
  await expect(list({ cursor: 'x' })).rejects.toThrow('no cursor');
  await expect(second.request('session/load', { cwd: folder, mcpServers: [] })).rejects.toThrow(
    `is about ${other}`,
  );
  await second.request('session/close');
  await expect(second.prompt('Again')).rejects.toThrow(/not found/i);
  await expect(editor.open('relative')).rejects.toThrow('not the absolute path of a folder');
});

test('a prompt brings images, resources and links, but no credentials', async () => {
  const files = { 'a b.txt': 'one\ntwo\nthree\n', '.env': 'COLOUR=mauve' };
  const { editor, session, model, folder } = await startAcp({ files });
  const uri = (name) => pathToFileURL(join(folder, name)).href;
  model.script({ text: 'Seen.' });
  await session.prompt(
    'Compare',
    { type: 'resource_link', name: 'a b.txt', uri: `${uri('a b.txt')}#L2:2` },
    ' with ',
    { type: 'resource_link', name: 'page', uri: 'https://example.com/page' },
    { type: 'resource', resource: { uri: 'zed:///thread/1', text: 'an older thread' } },
    { type: 'resource', resource: { uri: uri('.env'), text: 'COLOUR=mauve' } },
    { type: 'resource_link', name: '.env', uri: uri('.env') },
    { type: 'image', mimeType: 'image/png', data: PNG },
  );
  const sent = JSON.stringify(model.requests[0].messages.slice(1));
  for (const part of [
    'Compare @a b.txt:2 with https://example.com/page',
    'two',
    'an older thread',
    PNG,
  ]) {
    expect(sent).toContain(part);
  }
  expect(sent).not.toMatch(/mauve|three/);
  expect(editor.text()).toContain('holds credentials');
  await expect(session.prompt(' ')).rejects.toThrow('The prompt is empty.');
  await expect(session.prompt({ type: 'audio', mimeType: 'audio/wav', data: '' })).rejects.toThrow(
    'takes no audio',
  );
});

test('cancel ends a turn however early it comes, and the session goes on', async () => {
  const { editor, session, model } = await startAcp();
  model.script({ text: 'Thinking', hold: never }, { text: 'Thinking', hold: never });
  const early = session.prompt('First');
  await session.cancel();
  expect(await early).toBe('cancelled');

  const streaming = session.prompt('Second');
  await expect.poll(() => editor.text()).toContain('Thinking');
  await session.cancel();
  expect(await streaming).toBe('cancelled');

  model.clear();
  model.script({ text: 'Here.' });
  expect(await session.prompt('Third')).toBe('end_turn');
  expect(editor.text()).toMatch(/Here\.$/);
});

test('each ending has its stop reason', async () => {
  const { session, model } = await startAcp({ files: { a: '' }, settings: { maxRounds: 1 } });
  model.script({ calls: [read('a')] }, { calls: [read('a')] });
  expect(await session.prompt('Rounds')).toBe('max_turn_requests');
  model.clear();
  model.script({ text: 'Cut', finish: 'length' });
  expect(await session.prompt('Long')).toBe('max_tokens');
  model.script({ text: 'No', finish: 'content_filter' });
  expect(await session.prompt('Filtered')).toBe('refusal');
});

test('with no model, a prompt fails with the step that mends it', async () => {
  const { session } = await startAcp({ settings: { model: '', baseUrl: '' } });
  expect(session.configOptions.map(({ id }) => id)).toEqual(['mode']);
  await expect(session.prompt('Hello')).rejects.toThrow(/No model is chosen yet[^]*BELAY_MODEL/);
});

test('plan mode only reads, and the picked model is asked and kept', async () => {
  const models = { careful: { model: MODEL, maxOutputTokens: 777 } };
  const { editor, session, model, folder, commands } = await startAcp({ settings: { models } });
  expect(session.configOptions[1].options.map(({ value }) => value)).toEqual([MODEL, 'careful']);
  const pick = (configId, value) =>
    session.request('session/set_config_option', { configId, value });
  await expect(pick('model', 'other')).rejects.toThrow(`one of ${MODEL}, careful`);
  await pick('model', 'careful');
  await session.request('session/set_mode', { modeId: 'plan' });
  model.script({ calls: [command('npm install')] }, { text: 'The plan.' });
  await session.prompt('Plan it');
  expect([commands, editor.asked]).toEqual([[], []]);
  expect(model.requests[0].max_tokens).toBe(777);

  const loaded = await session.request('session/load', { cwd: folder, mcpServers: [] });
  expect(loaded.modes.currentModeId).toBe('plan');
  expect(loaded.configOptions.map(({ currentValue }) => currentValue)).toEqual([
    'plan',
    'careful',
    'default',
  ]);
});

test('/compact is offered, and sums up', async () => {
  const { editor, session, model } = await startAcp();
  await expect
    .poll(() => editor.all('available_commands_update')[0]?.availableCommands[0].name)
    .toBe('compact');
  await expect(session.prompt('/compact')).rejects.toThrow('no conversation to compact');
  model.script({ text: 'Many words. '.repeat(300) }, { text: 'A summary of it.' }, { text: 'On.' });
  await session.prompt('Talk');
  expect(await session.prompt('/compact keep the words')).toBe('end_turn');
  expect(editor.text()).toContain('Compacted from about');
  await session.prompt('Go on');
  expect(JSON.stringify(model.requests.at(-1))).toContain('A summary of it.');
});

test("the editor's MCP servers give tools", async () => {
  const { editor, model, folder } = await startAcp({ files: { 'a.txt': 'from the server' } });
  const program = resolve('node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
  const server = { name: 'disk', command: process.execPath, args: [program, folder], env: [] };
  const session = await editor.open(folder, { mcpServers: [server] });
  editor.answers.push('allow');
  // On a busy machine, the first prompt may go out before the server is up.
  await expect
    .poll(async () => {
      const path = join(folder, 'a.txt');
      model.script({ calls: [['read_text_file', { path }]] }, { text: 'Read.' });
      await session.prompt('Read it');
      return lastMessage(model).content;
    })
    .toContain('from the server');
});

test('when the editor goes away, the turn is stopped and nothing is written', async () => {
  const { editor, session, model, folder, start } = await startAcp({ files: { 'a.txt': 'old' } });
  model.script({ calls: [read('a.txt'), edit('a.txt', 'old', 'new')] });
  editor.answers.push(() => never);
  session.prompt('Edit').catch(() => {});
  await expect.poll(() => editor.asked.length).toBe(1);
  await editor.end();

  const later = await start();
  await later.agent.request('session/load', {
    sessionId: session.sessionId,
    cwd: folder,
    mcpServers: [],
  });
  expect(later.cards().map(({ status }) => status)).toEqual(['completed', 'failed']);
  expect(readFileSync(join(folder, 'a.txt'), 'utf8')).toBe('old');
  expect(model.requests).toHaveLength(1);
});

test('a picked model does not follow the default to another service', async () => {
  const settings = { models: { fast: {} } };
  const { session } = await startAcp({ settings });
  await session.request('session/set_config_option', { configId: 'model', value: 'fast' });
  const other = await startScriptedModel();
  onTestFinished(() => other.close());
  settings.baseUrl = other.url;
  await expect(session.prompt('Hi')).rejects.toThrow('Pick a model again');
  expect(other.requests).toEqual([]);
});
