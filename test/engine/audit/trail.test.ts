import { expect, test } from 'vitest';
import { toCsv, toText } from '../../../src/engine/audit/export.ts';
import { command, read, startEngine } from '../../rigs/engine.ts';

test('every call is there with its level, who decided and how it ended', async () => {
  const { chat, model, conversations } = await startEngine({
    settings: { permissions: { allow: ['make'] } },
  });
  const commands = ['df -h', 'make', 'npm test', 'rm -rf build', 'rm -rf /'];
  model.script(
    { calls: [...commands.map(command), read('gone'), ['nothing', { a: 1 }]] },
    { text: 'Done.' },
  );
  await chat.send('go');
  await chat.answer(await chat.next('approval'), { approved: true }, 'pnpm test');
  await chat.answer(await chat.next('approval'), { approved: false });
  await chat.next('done');
  const audit = async (filter) =>
    (await conversations.audit(filter)).map(({ target, level, decidedBy, outcome }) => [
      target.replace(/.*\/gone/, 'gone'),
      level,
      decidedBy,
      outcome,
    ]);

  await expect
    .poll(() => audit({}))
    .toEqual([
      ['df -h', 'safe', 'balanced', 'succeeded'],
      ['make', 'medium', 'rule', 'succeeded'],
      ['npm test', 'medium', 'user', 'edited'],
      ['pnpm test', 'medium', 'user', 'succeeded'],
      ['rm -rf build', 'high', 'user', 'rejected'],
      ['rm -rf /', 'refused', 'belay', 'refused'],
      ['gone', 'safe', 'balanced', 'failed'],
      ['{"a":1}', undefined, undefined, 'failed'],
    ]);
  expect(await audit({ level: 'high' })).toHaveLength(2);
  expect(await audit({ text: 'NPM' })).toHaveLength(2);
  expect(await audit({ since: Date.now() + 1000 })).toEqual([]);
});

test('a model’s text stays text in a spreadsheet and on a terminal', () => {
  const row = {
    time: '2027-01-01T00:00:00.000Z',
    tool: '=1+1',
    target: '"a"\n\x1b[2Kb\u202e',
    outcome: 'failed',
  };
  expect(toCsv([row])).toContain(`"'=1+1","""a""\n<U+001B>[2Kb<U+202E>"`);
  expect(toText([row])).toMatch(/^.*"a"⏎<U\+001B>\[2Kb<U\+202E>\n$/);
});
