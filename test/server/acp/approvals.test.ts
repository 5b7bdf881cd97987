import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { command, edit, read, toolMessages } from '../../rigs/engine.ts';
import { delegate, scriptEach } from '../../rigs/sub-agents.ts';
import { startAcp } from './rig.ts';

const textOf = ({ toolCall }) => toolCall.content.map(({ content }) => content?.text).join('\n');
const idsOf = ({ options }) => options.map(({ optionId }) => optionId);

test('a command is shown whole with its rating, and always allowed on request', async () => {
  const { editor, session, model, commands } = await startAcp();
  const long = `npm test -- ${'x'.repeat(500)} end`;
  model.script(
    { calls: [command(long), command('npm test'), command('npm install')] },
    { text: 'Done.' },
  );
  editor.answers.push('workspace', 'reject');
  await session.prompt('Test');
  const [first, second] = editor.asked;
  expect(first.toolCall.title).toMatch(/^Risk: medium\. Run in .*npm test.*…$/);
  expect(textOf(first)).toContain(long);
  expect(idsOf(first)).toEqual(['allow', 'conversation', 'workspace', 'reject']);
  expect(first.options[2].name).toBe('Always allow "npm test *" in this workspace');
  expect(textOf(second)).toContain('npm install');
  expect(commands).toEqual([long, 'npm test']);
  expect(editor.cards().map(({ status }) => status)).toEqual(['completed', 'completed', 'failed']);
});

test.each([
  [['allow', 'confirm'], ['reboot']],
  [['allow', 'reject'], []],
  [['allow', 'allow'], []],
  [['confirm'], []],
])('a critical command is asked about twice: %j', async (answers, ran) => {
  const { editor, session, model, commands } = await startAcp();
  model.script({ calls: [command('reboot')] }, { text: 'Done.' });
  editor.answers.push(...answers);
  await session.prompt('Restart');
  expect(idsOf(editor.asked[0])).toEqual(['allow', 'reject']);
  expect(editor.asked).toHaveLength(answers.length);
  expect(commands).toEqual(ran);
});

test('a request that fails declines the call, and a cancelled one ends the turn', async () => {
  const { editor, session, model, commands } = await startAcp();
  model.script({ calls: [command('npm test')] }, { calls: [command('npm install')] });
  editor.answers.push(() => Promise.reject(new Error('No dialog.')), {
    outcome: { outcome: 'cancelled' },
  });
  expect(await session.prompt('Test')).toBe('cancelled');
  expect(toolMessages(model)[0]).toContain('Declined');
  expect(commands).toEqual([]);
});

test('an edit is shown as a whole diff, and hidden characters are spelt out', async () => {
  const { editor, session, model, folder } = await startAcp({ files: { 'a.txt': 'one\ntwo\n' } });
  const calls = [read('a.txt'), edit('a.txt', 'one', 'o\u202ene'), edit('a.txt', 'two', '2')];
  model.script(
    { calls: [...calls, ['write_file', { path: 'b.txt', content: 'new' }]] },
    { text: 'Done.' },
  );
  editor.answers.push('reject', 'edits');
  await session.prompt('Edit');
  expect(editor.asked).toHaveLength(2);
  expect(textOf(editor.asked[0])).toContain('+o<U+202E>ne');
  expect(editor.asked[1].toolCall.content).toMatchObject([
    { content: { text: expect.stringContaining('Risk: low.') } },
    { type: 'diff', oldText: 'one\ntwo\n', newText: 'one\n2\n' },
  ]);
  expect(editor.cards().at(-1).content).toMatchObject([{ oldText: null, newText: 'new' }]);
  expect(readFileSync(join(folder, 'a.txt'), 'utf8')).toBe('one\n2\n');
});

test("a sub-agent's question is asked on the card of its delegation", async () => {
  const { editor, session, model } = await startAcp({ files: { '.env': 'A=1' } });
  scriptEach(model, {
    parent: [{ calls: [delegate('look')] }, { text: 'Done.' }],
    look: [{ calls: [read('.env')] }, { text: 'Nothing.' }],
  });
  await session.prompt('Look');
  const [card] = editor.cards();
  expect(editor.asked).toMatchObject([{ toolCall: { toolCallId: card.toolCallId } }]);
  expect(editor.asked[0].toolCall.title).toMatch(/^Risk: high\. Read .*\.env$/);
  expect(JSON.stringify(editor.all('tool_call_update'))).toContain('Read .env');
  expect(card).toMatchObject({ title: 'delegate look', status: 'completed' });
});

const form = {
  properties: {
    colour: { type: 'string', enum: ['red', 'blue'] },
    tags: { type: 'array', items: { enum: ['a', 'b'] } },
    urgent: { type: 'boolean' },
    server: { type: 'object', properties: { port: { type: 'integer', maximum: 99, default: 80 } } },
  },
  required: ['colour'],
};
const askUser = { calls: [['ask_user', { question: 'Which?', form }]] };

test('a form is an elicitation, and comes again with its mistakes', async () => {
  const { editor, session, model } = await startAcp({ can: { elicitation: { form: {} } } });
  model.script(askUser, { text: 'Thanks.' });
  const content = { colour: 'blue', tags: ['b'], urgent: true };
  editor.answers.push(
    { action: 'accept', content: { ...content, 'server.port': 500 } },
    { action: 'accept', content: { ...content, 'server.port': 22 } },
  );
  await session.prompt('Ask me');
  expect(editor.asked[0].requestedSchema).toMatchObject({
    required: ['colour'],
    properties: {
      colour: { oneOf: [{ const: 'red' }, { const: 'blue' }] },
      'server.port': { type: 'integer', default: 80 },
    },
  });
  expect(editor.asked[1].message).toMatch(/Which\?\nserver › port: .*99/);
  expect(editor.asked[1].requestedSchema.properties.colour.default).toBe('blue');
  expect(toolMessages(model)[0]).toContain(JSON.stringify({ ...content, server: { port: 22 } }));
});

test('without elicitation, a form is declined, and the user is told', async () => {
  const { editor, session, model } = await startAcp();
  model.script(askUser, { text: 'Then I guess.' });
  expect(await session.prompt('Ask me')).toBe('end_turn');
  expect(editor.asked).toEqual([]);
  expect(editor.text()).toMatch(/Belay asks: Which\?[^]*shows no forms/);
  expect(toolMessages(model)[0]).toContain('Nobody is there');
});

test('a title does not pass the lines of a command off as one', async () => {
  const { editor, session, model } = await startAcp();
  model.script({ calls: [command('echo done # only\nnpm publish')] }, { text: 'Oh.' });
  await session.prompt('Go');
  for (const { title } of [editor.asked[0].toolCall, editor.all('tool_call')[0]]) {
    expect(title).toMatch(/^[^⏎]* echo done # only ⏎ npm publish$/);
  }
});
