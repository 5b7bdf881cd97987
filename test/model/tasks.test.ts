// What a real model makes of Belay's prompt and tools. Its commands are recorded, never run.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startEngine } from '../rigs/engine.ts';

const { apiKey, ...target } = JSON.parse(process.env.REAL_MODEL);

function transcript(events) {
  const lines = events.map((event) => {
    if (event.type === 'text') return event.text;
    if (event.type === 'reply')
      return event.calls.map((call) => `\n> ${call.name} ${call.arguments}`).join('');
    if (event.type === 'result') return `\n< ${event.message.slice(0, 200)}\n`;
    return event.type === 'done' ? `\n[${event.reason} ${event.problem?.detail ?? ''}]` : '';
  });
  return lines.join('');
}

async function perform(prompt, files, maxOutputTokens = 300) {
  const settings = { ...target, maxRounds: 4, maxOutputTokens };
  const engine = await startEngine({ files, settings, apiKey: async () => apiKey });
  const { chat, conversations, folder } = engine;
  const done = Promise.withResolvers();
  await conversations.follow(chat.id, (event) => {
    if (event.type === 'approval') chat.answer(event, { approved: event.rating.level !== 'high' });
    if (event.type === 'done') done.resolve();
  });
  await chat.send(prompt);
  await done.promise;
  console.log(`${prompt}\n${transcript(chat.events)}`);
  return { ...engine, textOf: (name) => readFileSync(join(folder, name), 'utf8') };
}

const results = (chat) =>
  chat
    .all('result')
    .map(({ message }) => message)
    .join('\n');

test('reads a file', async () => {
  const { chat } = await perform('Read the file notes.txt.', {
    'notes.txt': 'The port is 8421.\n',
  });
  expect(results(chat)).toContain('8421');
});

test('searches', async () => {
  const { chat } = await perform('Search the files for retryLimit.', {
    'src/net.js': 'const retryLimit = 7;\n',
  });
  expect(results(chat)).toContain('src/net.js');
});

test('writes a file', async () => {
  const { textOf } = await perform('Create the file hello.txt with the content "good morning".');
  expect(textOf('hello.txt')).toContain('good morning');
});

test('edits a file', async () => {
  const { textOf } = await perform('In sum.js, replace "a - b" with "a + b".', {
    'sum.js': 'export const sum = (a, b) => a - b;\n',
  });
  expect(textOf('sum.js')).toBe('export const sum = (a, b) => a + b;\n');
});

test('runs a command', async () => {
  const { commands } = await perform('Run the command npm test.');
  expect(commands).toContain('npm test');
});
