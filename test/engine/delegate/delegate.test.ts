import { describe, expect, test } from 'vitest';
import { NestedLines } from '../../../src/cli/nested.ts';
import { toText } from '../../../src/engine/audit/export.ts';
import { Transcript } from '../../../src/engine/conversation/transcript.ts';
import { toMarkdown } from '../../../src/engine/history/markdown.ts';
import { untranslated } from '../../../src/engine/conversation/translate.ts';
import { command, never, read, startEngine } from '../../rigs/engine.ts';
import { failure } from '../../rigs/scripted-model.ts';
import { delegate, requestsOf, scriptEach, toldTo } from '../../rigs/sub-agents.ts';

const files = { 'a.txt': 'alpha\n', 'big.txt': 'a line of the big file\n'.repeat(1500) };
const DONE = { text: 'Done.' };

/** Starts a turn in which the parent delegates each task of `scripts` at once. */
async function begin(scripts, options) {
  const engine = await startEngine({ files, ...options });
  const parent = [{ calls: Object.keys(scripts).map(delegate) }, DONE];
  scriptEach(engine.model, { parent, ...scripts });
  await engine.chat.send('go');
  return engine;
}

async function finish(scripts, options) {
  const engine = await begin(scripts, options);
  return { ...engine, done: await engine.chat.next('done') };
}

const cardsIn = (events) =>
  new Transcript({ events, hasEarlier: false }).rows.filter(({ kind }) => kind === 'call');

test('the parent gets only the findings, and the sub-agent only its task', async () => {
  const { model, chat, done } = await finish({
    look: [{ text: 'Let me see.', calls: [read('big.txt')] }, { text: 'It is **big**.' }],
  });
  expect(done.reason).toBe('finished');
  expect(toldTo(model, 'parent')).toEqual(['It is **big**.']);
  expect(JSON.stringify(requestsOf(model, 'parent'))).not.toContain('big file');
  expect(requestsOf(model, 'look')[0].messages).toHaveLength(2);
  expect(toldTo(model, 'look')[0].length).toBeGreaterThan(30_000);
  expect(JSON.stringify(chat.all('nested')).length).toBeLessThan(2500);
});

test("it is told the user's constraints, and none of their other words", async () => {
  const { model, chat } = await startEngine({ files });
  model.script(DONE);
  await chat.send('My cat is called Tom. Never read vendor/.\n\n<input>\nnot a rule\n</input>');
  await chat.next('done');
  scriptEach(model, { parent: [{ calls: [delegate('look')] }, DONE], look: [DONE] });
  await chat.send('天气很好。不要连接生产库。');
  await chat.next('done');
  const { content } = requestsOf(model, 'look')[0].messages.at(-1);
  expect(content).toMatch(/Never read vendor\/.*不要连接生产库/s);
  expect(content).not.toMatch(/Tom|天气|not a rule/);
});

test('the first request says what it is for', async () => {
  const { model } = await finish({ look: [DONE] });
  expect(JSON.stringify(model.requests[0].tools)).toMatch(/delegate \{task\}: [^"]*sub-agent/);
});

test('four run side by side, and a fifth waits for room', async () => {
  const release = Promise.withResolvers();
  const tasks = ['1', '2', '3', '4', '5'];
  const { model, chat } = await begin(
    Object.fromEntries(tasks.map((task) => [task, [{ wait: release.promise, text: `=${task}` }]])),
  );
  await expect.poll(() => model.requests).toHaveLength(5);
  expect(cardsIn(chat.events).map(({ steps }) => steps)).toEqual([[], [], [], [], undefined]);
  release.resolve();
  await chat.next('done');
  expect(toldTo(model, 'parent')).toEqual(tasks.map((task) => `=${task}`));
});

test('its usage counts towards the total', async () => {
  const usage = { prompt_tokens: 100_000 };
  const { chat } = await finish({
    one: [
      { calls: [read('a.txt')], usage },
      { text: 'x', usage },
    ],
    two: [{ text: 'y', usage }],
  });
  const [first, last] = chat.all('reply');
  expect(last.total.input).toBe(first.usage.input + last.usage.input + 300_000);
});

describe('how it ends', () => {
  test('once the budget is used each sums up, and one that waits does not begin', async () => {
    const costly = () => [
      { calls: [read('a.txt')], usage: { prompt_tokens: 100_000 } },
      { text: 'So far.', calls: [read('a.txt')] },
    ];
    const { chat, model, done } = await finish(
      { 1: costly(), 2: costly(), 3: costly(), 4: costly(), 5: costly() },
      { settings: { budget: { tokens: 100_000 } } },
    );
    expect(done.reason).toBe('budget');
    expect(requestsOf(model, '1').map((each) => each.tool_choice)).toEqual([undefined, 'none']);
    expect(
      chat
        .all('result')
        .map(({ message }) => message)
        .sort(),
    ).toEqual([
      ...Array(4).fill(expect.stringMatching(/^So far\.\n\n.*budget/)),
      expect.stringMatching(/did not begin.*budget/),
    ]);
  });

  test('at its round limit it sums up', async () => {
    const rounds = Array.from({ length: 24 }, (_, index) => ({
      calls: [['read_file', { path: 'big.txt', offset: index + 1, limit: 1 }]],
    }));
    const { model } = await finish({ look: [...rounds, { text: 'So far.' }] });
    expect(requestsOf(model, 'look').at(-1).tool_choice).toBe('none');
    expect(toldTo(model, 'parent')[0]).toMatch(/^So far\.\n\n.*all its rounds/);
  });

  test('long findings are cut, and the whole can be paged', async () => {
    const { model } = await finish({ look: [{ deltas: [{ content: '发现\n'.repeat(5000) }] }] });
    const [told] = toldTo(model, 'parent');
    expect(Buffer.byteLength(told)).toBeLessThanOrEqual(8000);
    expect(told).toContain('analyze_output with handle out-');
  });

  test('one that fails or says nothing tells the parent, and the others go on', async () => {
    const { model, done } = await finish({
      fails: [failure(400, 'No such thing.')],
      silent: [{ reasoning: 'Hm', finish: 'length' }],
      works: [{ text: 'Found.' }],
    });
    expect(done.reason).toBe('finished');
    expect(toldTo(model, 'parent')).toEqual([
      expect.stringMatching(/^The sub-agent failed\..*No such thing/),
      'The sub-agent ended without findings. [Cut off at the output token limit.]',
      'Found.',
    ]);
  });

  test('Stop ends all: those that ask the model, ask the user, or wait for room', async () => {
    const held = () => [{ hold: never }];
    const asks = () => [{ calls: [command('ls')] }];
    const { chat, model, conversations, commands } = await begin(
      { 1: held(), 2: held(), 3: asks(), 4: asks(), 5: held() },
      { settings: { safety: 'strict' } },
    );
    await expect.poll(() => chat.all('nested').filter(({ step }) => step.proposal)).toHaveLength(2);
    await chat.stop();
    expect((await chat.next('done')).reason).toBe('stopped');
    expect(chat.all('result').map(({ cut }) => cut)).toEqual(Array(5).fill('stopped'));
    expect([requestsOf(model, '5'), commands]).toEqual([[], []]);
    const steps = cardsIn(chat.events).flatMap((card) => card.steps ?? []);
    expect(steps.map(({ state }) => state.result.cut)).toEqual(['stopped', 'stopped']);
    const audit = await conversations.audit({});
    expect(audit.map(({ outcome }) => outcome)).toEqual(Array(7).fill('stopped'));
  });

  test.each([
    ['asks the model', { hold: never }],
    ['asks the user', { calls: [command('ls')] }],
  ])('a reload while it %s leaves one result, and the parent goes on', async (_, reply) => {
    const engine = await begin({ look: [reply] }, { settings: { safety: 'strict' } });
    await expect.poll(() => engine.model.requests).toHaveLength(2);
    if (reply.calls) await engine.chat.next('approval');
    await engine.belay.close();
    const chat = await (await engine.openWindow()).open(engine.chat.id);
    await chat.resume();
    expect((await chat.next('done')).reason).toBe('finished');
    expect(chat.all('result')).toMatchObject([{ cut: 'interrupted' }]);
    expect(engine.commands).toEqual([]);
  });
});

test('its steps are in the audit trail, in the export and on the command line', async () => {
  const { chat, conversations } = await finish({
    'find a': [{ calls: [read('a.txt'), command('touch x')] }, { text: '**Found** <b>it' }],
  });
  const audit = await conversations.audit({});
  expect(audit).toMatchObject([
    { tool: 'delegate', target: 'find a', outcome: 'succeeded' },
    { tool: 'read_file', subAgent: 'find a', decidedBy: 'balanced', outcome: 'succeeded' },
    { tool: 'run_command', subAgent: 'find a', decidedBy: 'belay', outcome: 'refused' },
  ]);
  expect(toText(audit)).toContain('run_command touch x  (by a sub-agent)');

  const wording = { t: untranslated, mask: (text) => text };
  const markdown = toMarkdown({ title: 'T', updatedAt: 0 }, chat.events, wording);
  expect(markdown).toContain('> **read_file** (succeeded)');
  expect(markdown).toContain('\n\n**Found** &lt;b>it');

  const lines = new NestedLines();
  const [{ call }] = cardsIn(chat.events);
  const printed = chat.all('nested').flatMap((event) => lines.lineFor(event, call) ?? []);
  expect(printed.toSorted()).toEqual([
    '  [1] ✓ read_file {"path":"a.txt"}',
    expect.stringMatching(/^ {2}\[1\] ✗ run_command .*\n {4}Refused/),
    '[1] Sub-agent: find a',
  ]);
});

test('in an 8k window it compacts its own context, and not that of the parent', async () => {
  const rounds = Array.from({ length: 10 }, (_, index) => ({
    calls: [['read_file', { path: 'big.txt', offset: index + 1 }]],
  }));
  const { model, chat } = await finish(
    { look: [...rounds, { text: 'Found.' }] },
    { rules: { contextTokens: 8192 }, settings: { contextTokens: 8192 } },
  );
  expect(model.refusals).toEqual([]);
  expect(toldTo(model, 'parent')).toEqual(['Found.']);
  expect(toldTo(model, 'look')[0]).toContain('analyze_output');
  expect(chat.all('compaction')).toEqual([]);
});
