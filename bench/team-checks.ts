// What must hold after the kill. Each check is also tried on a damaged record, where it must fail.
import assert from 'node:assert/strict';
import { framesOf } from '../src/server/view/frames.ts';

const ofType = (log, wanted) => log.filter(({ type }) => type === wanted);
const placeOf = (log, wanted) => log.findLastIndex(({ type }) => type === wanted);

/** What a page shows of these frames: text is joined, and dropped where it is made void. */
function piecedTogether(frames) {
  const shown = [];
  let text = '';
  for (const { event, data } of frames) {
    if (event === 'text') {
      text += data.text;
      continue;
    }
    if (text && !data.void) shown.push(text);
    text = '';
    shown.push(JSON.stringify([event, data]));
  }
  return shown;
}

/** A record has one conversation's stored log, and what its client, the model and the API saw. */
const CHECKS = {
  'the log has no gap': {
    check: ({ log }) => log.forEach(({ seq }, index) => assert.equal(seq, index + 1)),
    damages: [({ log }) => log.splice(3, 1), ({ log }) => log.push(log.at(-1))],
  },
  'each message is stored once': {
    check({ log, sent }) {
      assert.deepEqual(
        ofType(log, 'user').map(({ text }) => text),
        sent,
      );
    },
    damages: [
      ({ log }) => log.splice(placeOf(log, 'user'), 1),
      ({ log }) => log.push(ofType(log, 'user')[0]),
    ],
  },
  'each reply is stored as the model wrote it': {
    check({ log, texts }) {
      let text = '';
      for (const event of log) {
        if (event.type === 'round') text = '';
        if (event.type === 'text') text += event.text;
        if (event.type === 'reply') assert.ok(texts.has(text), text);
      }
    },
    damages: [
      ({ log }) => log.splice(placeOf(log, 'text'), 1),
      ({ log }) => log.splice(placeOf(log, 'text'), 0, ofType(log, 'text').at(-1)),
    ],
  },
  'the client has the stored log, each part once': {
    check({ log, frames }) {
      const stored = log.flatMap((event) => framesOf(event, (text) => text));
      assert.deepEqual(piecedTogether(frames), piecedTogether(stored));
    },
    damages: [
      ({ frames }) => frames.shift(),
      ({ frames }) => frames.push(frames.at(-1)),
      ({ frames }) => frames.splice(-3, 1),
      ({ frames }) => frames.splice(-3, 0, frames.at(-3)),
    ],
  },
  'no tool runs twice': {
    check: ({ runs }) => assert.deepEqual(runs, [...new Set(runs)]),
    damages: [({ runs }) => runs.push(runs[0])],
  },
  'each call has one result, and ran unless that says interrupted': {
    check({ log, runs }) {
      const calls = ofType(log, 'reply').flatMap((reply) => reply.calls.map(({ id }) => id));
      const results = ofType(log, 'result');
      assert.deepEqual(
        results.map(({ call }) => call),
        calls,
      );
      for (const { call, success, cut, message } of results) {
        assert.ok(cut === 'interrupted' || (success && runs.includes(call)), message);
      }
    },
    damages: [({ log }) => log.splice(placeOf(log, 'result'), 1), ({ runs }) => runs.pop()],
  },
  'each turn finishes, and one more after the kill': {
    check({ log, sent, sentAfterKill }) {
      assert.ok(sentAfterKill > 0, 'No further turn was begun.');
      const endings = ofType(log, 'done').map(({ reason, problem }) => problem ?? reason);
      assert.deepEqual(
        endings,
        sent.map(() => 'finished'),
      );
    },
    damages: [({ log }) => log.pop(), (record) => (record.sentAfterKill = 0)],
  },
};

/** Prints what does not hold, and returns whether all does. */
export function holds(records) {
  const failures = Object.entries(CHECKS).filter(([name, { check }]) => {
    const errors = records.flatMap((record) => {
      try {
        check(record);
        return [];
      } catch (error) {
        return [`${record.id}: ${error.message}`];
      }
    });
    if (errors.length > 0) console.error(`FAILED ${errors.length} times: ${name}\n${errors[0]}`);
    return errors.length > 0;
  });
  return failures.length === 0;
}

export function assertChecksCanFail(soundRecord) {
  for (const [name, { check, damages }] of Object.entries(CHECKS)) {
    for (const damage of damages) {
      const record = structuredClone(soundRecord);
      damage(record);
      assert.throws(() => check(record), assert.AssertionError, `"${name}" misses ${damage}`);
    }
  }
}
