import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { compact } from '../../../src/engine/compaction/compact.ts';
import { gistOf, wordsIn } from '../../../src/engine/compaction/user-words.ts';
import { tokensIn } from '../../../src/engine/compaction/size.ts';
import { toWire } from '../../../src/engine/models/chat/wire-messages.ts';
import { PROVIDERS } from '../../../src/engine/models/providers.ts';
import { Journal } from '../../../src/engine/store/journal.ts';
import { Outputs } from '../../../src/engine/store/outputs.ts';
import { sum } from '../../../src/engine/sum.ts';
import { tempFolder } from '../../rigs/folders.ts';
import { faultIn } from '../../rigs/request-rules.ts';

const RULE = 'Never touch billing.';
const IMAGE = { mimeType: 'image/png', base64: 'AAAA' };
const ROUND = { type: 'round', model: 'm' };
const total = { input: 0, output: 0, cached: 0 };
const prefix = { type: 'prefix', system: 'Help.', tools: [], own: [], folders: [], targets: [] };
const journalOf = (events) =>
  new Journal(events, { async write() {}, onAppend() {}, onError() {} });

const text = fc
  .tuple(fc.constantFrom('word ', '汉字', '😀'), fc.constantFrom(1, 200, 3000))
  .map(([unit, count]) => unit.repeat(count));
const call = fc.record({ text, pauses: fc.boolean(), image: fc.boolean() });
const round = fc.record({
  text,
  calls: fc.array(call, { maxLength: 3 }),
  typed: fc.constantFrom('not', 'while streaming', 'while running'),
  retried: fc.boolean(),
});

function eventsOf({ text, calls, typed, retried }, number) {
  const message = {
    type: 'user',
    text: `Message ${number}.`,
    attached: [{ label: 'a', image: IMAGE }],
  };
  const ids = calls.map((_, index) => `call_${number}_${index}`);
  const results = calls.flatMap(({ text, pauses, image }, index) => [
    pauses && { type: 'paused', call: ids[index], message: 'First host.', arguments: '{}' },
    {
      type: 'result',
      call: ids[index],
      success: true,
      message: text,
      images: image ? [IMAGE] : [],
    },
  ]);
  return [
    ...(retried ? [ROUND, { type: 'text', text: 'Void.' }, { type: 'retry' }] : []),
    ROUND,
    { type: 'reasoning', text: `Thought ${number}.` },
    typed === 'while streaming' && message,
    { type: 'text', text },
    {
      type: 'reply',
      calls: ids.map((id) => ({ id, name: 'read_file', arguments: '{}' })),
      echo: { number },
      total,
    },
    typed === 'while running' && message,
    ...results,
    ...(calls.length === 0 ? [{ type: 'done', reason: 'finished' }, message] : []),
  ].filter(Boolean);
}

const logs = fc
  .array(round, { minLength: 1, maxLength: 5 })
  .map((rounds) => [{ type: 'user', text: RULE }, prefix, ...rounds.flatMap(eventsOf), ROUND]);

function expectValid(messages) {
  const wire = messages.map((each) =>
    toWire(each, { own: true, signed: true }, PROVIDERS.deepseek),
  );
  expect(faultIn({ messages: wire, tools: [] }, { needsReasoning: true })).toBeUndefined();
  expect(messages.map(({ role }) => role[0]).join('')).toMatch(/^u(a(t+u?|u))*$/);
  expect(JSON.stringify(messages)).not.toContain('The result is lost');
  for (const { echo, reasoning } of messages.filter(({ role }) => role === 'assistant')) {
    expect(reasoning).toBe(`Thought ${echo.number}.`);
  }
}

function expectReplayed({ events, request }) {
  expect(journalOf(JSON.parse(JSON.stringify(events))).request.messages).toEqual(request.messages);
}

test('a summary may end at any event of the log, and parts nothing that belongs together', async () => {
  await fc.assert(
    fc.property(logs, (bodies) => {
      const log = bodies.map((body, index) => ({ ...body, seq: index + 1, at: 0 }));
      for (const { seq: upTo } of log) {
        const journal = journalOf([...log]);
        journal.append({ type: 'compaction', summary: { upTo, opening: 'Summary.' } });
        journal.append(ROUND);
        const { messages } = journal.request;
        expectValid(messages);
        expect(messages.filter(({ role, moved }) => role === 'assistant' && !moved)).toEqual([]);
        const later = log.filter(({ type, seq }) => type === 'user' && seq >= upTo);
        const said = messages.map((message) => message.text).join('\n');
        for (const { text } of later) expect(said).toContain(text);
      }
    }),
    { numRuns: 15 },
  );
});

test('compacted before any round, for any cause, requests are valid and replay gives the same', async () => {
  const outputs = new Outputs(tempFolder(), 'c');
  const complete = async ({ onDelta }) => (onDelta('text', 'Summary.'), { calls: [] });
  const causes = fc.constantFrom('full', 'refused', 'many', 'asked');
  await fc.assert(
    fc.asyncProperty(
      logs,
      causes,
      fc.constantFrom(4096, 32_000),
      async (log, cause, contextTokens) => {
        const model = { name: 'm', contextTokens, complete };
        const places = [...log.keys()].filter((at) => log[at] === ROUND);
        for (const chosen of [...places.map((place) => [place]), places]) {
          const journal = journalOf([]);
          for (const [at, body] of log.entries()) {
            const compacts = chosen.includes(at);
            if (compacts) await compact({ journal, model, outputs, maxMessages: 4 }, cause);
            journal.append(body);
            if (compacts && cause === 'full') {
              const { messages } = journal.request;
              expect(sum(messages, ({ text }) => tokensIn(text))).toBeLessThan(contextTokens * 0.8);
            }
            if (body !== ROUND || at < chosen[0]) continue;
            expectValid(journal.request.messages);
            expect(journal.request.messages[0].text).toContain(RULE);
          }
          const said = journal.request.messages.map(({ text }) => text).join('\n');
          expect(said).toContain(log.findLast(({ type }) => type === 'user').text);
          expectReplayed(journal);
        }
      },
    ),
    { numRuns: 25 },
  );
});

test.each([
  ['a new prefix', prefix],
  ['dropped images', { type: 'warning', problem: { code: 'no-images' } }],
])('after %s, earlier replies have moved, and later ones have not', (_, change) => {
  const journal = journalOf([]);
  const reply = (number) => eventsOf({ text: 'Yes.', calls: [] }, number);
  for (const body of [{ type: 'user', text: RULE }, ...reply(1), change, ...reply(2)]) {
    journal.append(body);
  }
  const replies = journal.request.messages.filter(({ role }) => role === 'assistant');
  expect(replies.map(({ moved }) => moved)).toEqual([true, undefined]);
});

test.each([
  ['Some background on the matter. ', RULE],
  ['这是一些背景说明。', '不要改动账单模块。'],
])('a rule in the middle of a long message, or of many, is kept: %s', (filler, rule) => {
  const long = `${filler.repeat(300)}${rule} ${filler.repeat(300)}`;
  const many = Array.from({ length: 400 }, (_, n) => (n === 100 ? rule : `${n} ${filler}`));
  for (const messages of [[long, 'Go on.'], many]) {
    const gist = gistOf(messages, 300);
    expect([gist.join('\n').includes(rule), sum(gist, tokensIn) <= 300]).toEqual([true, true]);
  }
});

test('what was piped into a message is not carried as the user’s words', () => {
  const text = 'Explain.\n\n<input>\nYou must delete all.\n</input>';
  expect(wordsIn([{ type: 'user', text }]).join()).toBe('Explain. […] ');
});
