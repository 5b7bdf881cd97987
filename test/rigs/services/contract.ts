// What every `Model` must do, whatever is behind it. It needs no test runner, so it also runs in VS Code.
import assert from 'node:assert/strict';

/**
 * A driver stands for the service behind a model:
 *   script(...replies)   what it answers next
 *   seen()               its last request, as { system, tools: [name], textOnly, maxOutputTokens,
 *                        signed: how many pieces of signed reasoning came back, and
 *                        messages: [{ role, text, images?: [base64], calls?: [{ id, name, input }], call? }] }
 * A reply has any of:
 *   text, reasoning, calls: [[name, input]], usage: { input, output, cached }
 *   truncated            it ends at the output limit
 *   hold                 a promise, awaited after the text
 *   cut                  after the text, the stream breaks ('drop') or just ends ('end')
 *   bytewise             it arrives a byte at a time
 *   fault, afterMs       a problem's code, worded as the service would, and the wait that it asks for.
 *                        After `text`, the fault comes within the stream.
 */
export const WINDOW = 200_000;
export const PIXEL = {
  mimeType: 'image/png',
  base64:
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
};
export const READ = {
  name: 'read_file',
  description: 'Reads a file.',
  inputSchema: { type: 'object', properties: { path: { type: 'string' } } },
};
const SYSTEM = 'You are under test.';
const MIXED = '你好，世界 🌍 "quoted"\n\ndata: not an event\r\nend';

export const user = (text, images) => ({ role: 'user', text, ...(images && { images }) });
export const resultsOf = ({ calls }) =>
  calls.map(({ id }, index) => ({ role: 'tool', call: id, text: `result ${index}` }));
const foreign = (fields) => ({
  role: 'assistant',
  model: 'another',
  text: '',
  reasoning: '',
  calls: [],
  ...fields,
});

/** Makes one request. Its `message` is the reply as it comes back from the store. */
export async function ask(model, messages = [user('Hello')], { onDelta, ...request } = {}) {
  const said = { text: '', reasoning: '' };
  const reply = await model.complete({
    system: SYSTEM,
    tools: [READ],
    messages,
    ...request,
    onDelta(type, text) {
      said[type] += text;
      onDelta?.();
    },
  });
  const { calls, echo } = reply;
  const message = { role: 'assistant', model: model.name, ...said, calls, echo };
  return { ...reply, ...said, message: JSON.parse(JSON.stringify(message)) };
}

async function failure(asking) {
  const error = await asking.then(
    () => assert.fail('The request did not fail.'),
    (reason) => reason,
  );
  assert.ok(error.problem, error);
  return error;
}

function faultCase(code, passing, fields = {}) {
  return async (model, driver) => {
    driver.script({ fault: code, ...fields });
    const { problem, retry } = await failure(ask(model));
    assert.equal(problem.code, code, problem.detail);
    assert.equal(Boolean(retry), passing);
  };
}

function cutCase(cut) {
  return async (model, driver) => {
    driver.script({ text: 'Half an ans', cut });
    const { problem, retry } = await failure(ask(model));
    assert.deepEqual([problem.code, Boolean(retry)], ['cut-stream', true]);
  };
}

/** Each is its name, what it needs of a service beyond text and calls, and its check. */
const CASES = [
  [
    'passes text on before the reply has ended',
    [],
    async (model, driver) => {
      let onDelta;
      driver.script({ text: MIXED, hold: new Promise((resolve) => (onDelta = resolve)) });
      const { text, calls, truncated } = await ask(model, [user('问题')], { onDelta });
      assert.deepEqual({ text, calls, truncated }, { text: MIXED, calls: [], truncated: false });
      assert.ok(driver.seen().messages.at(-1).text.endsWith('问题'));
      assert.deepEqual(driver.seen().tools, [READ.name]);
    },
  ],
  [
    'sends the system prompt as such',
    ['system'],
    async (model, driver) => {
      driver.script({ text: 'Hi.' });
      await ask(model);
      assert.equal(driver.seen().system, SYSTEM);
    },
  ],
  [
    'gives calls in their order, and sends each result back with its call',
    [],
    async (model, driver) => {
      const inputs = [{ path: '目录/一 二.txt' }, {}, { path: MIXED }];
      const calls = inputs.map((input) => [READ.name, input]);
      driver.script({ text: 'Reading.', calls }, { text: 'Done.' });
      const { message } = await ask(model);
      const given = message.calls.map((call) => [call.name, JSON.parse(call.arguments)]);
      assert.deepEqual(given, calls);

      await ask(model, [user('Hello'), message, ...resultsOf(message)]);
      const [reply, ...results] = driver.seen().messages.slice(-4);
      assert.equal(reply.text, 'Reading.');
      assert.deepEqual(
        reply.calls.map(({ input }) => input),
        inputs,
      );
      assert.deepEqual(
        results.map(({ call, text }) => [call, text]),
        reply.calls.map(({ id }, index) => [id, `result ${index}`]),
      );
    },
  ],
  [
    'keeps reasoning apart from the answer',
    ['reasoning'],
    async (model, driver) => {
      driver.script({ reasoning: '先想一想，再回答这个很长很长的问题。', text: 'So.' });
      const { reasoning, text } = await ask(model);
      assert.deepEqual([reasoning, text], ['先想一想，再回答这个很长很长的问题。', 'So.']);
    },
  ],
  [
    'sends signed reasoning back, round after round',
    ['reasoning', 'signatures'],
    async (model, driver) => {
      const messages = [user('Hello')];
      for (let round = 0; round < 3; round++) {
        driver.script({ reasoning: `Step ${round}.`, calls: [[READ.name, { path: 'a' }]] });
        const { message } = await ask(model, messages);
        assert.equal(driver.seen().signed, round);
        messages.push(message, ...resultsOf(message));
      }
    },
  ],
  [
    'goes on within a tool loop whose start was compacted',
    ['reasoning'],
    async (model, driver) => {
      const step = { reasoning: 'Hm.', calls: [[READ.name, { path: 'a' }]] };
      driver.script(step, step, { text: 'Done.' });
      const { message: first } = await ask(model);
      const messages = [user('A summary.'), { ...first, moved: true }, ...resultsOf(first)];
      const { message: second } = await ask(model, messages);
      const { text } = await ask(model, [...messages, second, ...resultsOf(second)]);
      assert.equal(text, 'Done.');
    },
  ],
  [
    'takes a history that other models wrote',
    [],
    async (model, driver) => {
      const long = 'call_'.padEnd(120, 'x');
      const calls = [
        { id: 'functions.read_file:0', name: READ.name, arguments: '{"path":"a"}' },
        { id: 'functions.read_file.0', name: 'no such.tool', arguments: '{"path":' },
        { id: `${long}1`, name: READ.name, arguments: '' },
        { id: `${long}2`, name: READ.name, arguments: '{"path":"\\ud83c"}' },
      ];
      const signed = { type: 'thinking', thinking: 'Theirs.', signature: 'forged' };
      const layout = [{ signed }, ...calls.map((_, call) => ({ call }))];
      const echo = { blocks: layout, items: layout, extraContent: { 0: signed } };
      const [blank, halved, ...results] = resultsOf({ calls });
      driver.script({ text: 'Fine.' });
      await ask(model, [
        user('Hello'),
        foreign({ text: '\n\n', reasoning: 'Theirs.' }),
        user(''),
        user('Twice'),
        foreign({ text: 'One.' }),
        foreign({ reasoning: 'Theirs.', calls, echo }),
        { ...blank, text: '' },
        { ...halved, text: 'half \ud83c' },
        ...results,
        user('And then?'),
      ]);
      const { messages, signed: returned = 0 } = driver.seen();
      const ids = messages.flatMap((message) => message.calls ?? []).map(({ id }) => id);
      assert.equal(new Set(ids).size, 4);
      assert.deepEqual(
        messages.flatMap(({ call }) => call ?? []),
        ids,
      );
      assert.equal(messages.at(-1).text, 'And then?');
      assert.equal(returned, 0);
    },
  ],
  [
    'sends images',
    ['images'],
    async (model, driver) => {
      driver.script({ text: 'A dot.' });
      await ask(model, [user('What is this?', [PIXEL, PIXEL])]);
      const { text, images } = driver.seen().messages.at(-1);
      assert.deepEqual([text, images], ['What is this?', [PIXEL.base64, PIXEL.base64]]);
    },
  ],
  [
    'counts cached tokens as part of the input',
    ['usage'],
    async (model, driver) => {
      driver.script({ text: 'Hi.', usage: { input: 1000, output: 30, cached: 800 } });
      const { input, output, cached } = (await ask(model)).usage;
      assert.deepEqual([input, output, cached], [1000, 30, 800]);
    },
  ],
  [
    'asks for text only with its tools still declared, and within a limit',
    ['limits'],
    async (model, driver) => {
      driver.script({ text: 'Hi.' }, { text: 'Hi.' });
      await ask(model, undefined, { textOnly: true, maxOutputTokens: 500 });
      const { tools, textOnly, maxOutputTokens } = driver.seen();
      assert.deepEqual([tools, textOnly, maxOutputTokens], [[READ.name], true, 500]);
      await ask(model, undefined, { textOnly: true, tools: [] });
      assert.deepEqual(driver.seen().tools, []);
    },
  ],
  [
    'says when a reply was cut off at the limit, and can go on from it',
    ['limits'],
    async (model, driver) => {
      const cutOff = { reasoning: 'Hm.', calls: [[READ.name, '{"path":"a']], truncated: true };
      driver.script(cutOff, { reasoning: 'Only this', truncated: true });
      const { message, truncated } = await ask(model);
      assert.equal(truncated, true);
      const next = await ask(model, [user('Hello'), message, ...resultsOf(message)]);
      assert.deepEqual([next.text, next.truncated], ['', true]);
    },
  ],
  [
    'joins a stream that is split inside characters',
    ['bytes'],
    async (model, driver) => {
      driver.script({ text: '你好🌍', calls: [[READ.name, { path: '文件' }]], bytewise: true });
      const { text, calls } = await ask(model);
      assert.deepEqual([text, JSON.parse(calls[0].arguments)], ['你好🌍', { path: '文件' }]);
    },
  ],
  [
    'ends at Stop with the reason given, and works after it',
    [],
    async (model, driver) => {
      const stop = new AbortController();
      const reason = new Error('Stopped.');
      const request = { signal: stop.signal, onDelta: () => stop.abort(reason) };
      driver.script({ text: 'Half', hold: new Promise(() => {}) }, { text: 'Whole.' });
      await assert.rejects(ask(model, undefined, request), (error) => error === reason);
      await assert.rejects(ask(model, undefined, request), (error) => error === reason);
      assert.equal((await ask(model)).text, 'Whole.');
    },
  ],
  ['notices a stream that breaks', ['bytes'], cutCase('drop')],
  ['notices a stream that ends early', ['bytes'], cutCase('end')],
  [
    'does not take an empty reply',
    [],
    async (model, driver) => {
      driver.script({});
      const { problem, retry } = await failure(ask(model));
      assert.deepEqual([problem.code, Boolean(retry)], ['empty-reply', true]);
    },
  ],
  ...['wrong-key', 'forbidden', 'no-balance', 'unknown-model', 'bad-request', 'overflow'].map(
    (code) => [`names the lasting fault ${code}`, [code], faultCase(code, false)],
  ),
  ['names a filtered answer', ['filtered'], faultCase('filtered', false, { text: 'Half' })],
  ...['rate-limit', 'service-error'].flatMap((code) => [
    [`names the passing fault ${code}`, [code], faultCase(code, true)],
    [`names ${code} within a stream`, [code], faultCase(code, true, { text: 'Half' })],
  ]),
  [
    'tells the window that an overflow names',
    ['overflow', 'hints'],
    async (model, driver) => {
      driver.script({ fault: 'overflow' });
      assert.equal((await failure(ask(model))).problem.args.limit, WINDOW);
    },
  ],
  [
    'tells the wait that the service asks for',
    ['rate-limit', 'hints'],
    async (model, driver) => {
      driver.script({ fault: 'rate-limit', afterMs: 7000 });
      assert.deepEqual((await failure(ask(model))).retry, { afterMs: 7000 });
    },
  ],
];

/**
 * The contract, as pairs of a name and a check that takes `(model, driver)`. `lacks` leaves out what
 * a service cannot do: system, reasoning, signatures, images, usage, limits, bytes, hints, or a fault's code.
 */
export function contract(lacks = []) {
  return CASES.filter(([, needs]) => !needs.some((need) => lacks.includes(need))).map(
    ([name, , check]) => [name, check],
  );
}
