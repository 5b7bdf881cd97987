// Whatever becomes of the config, a conversation goes only to a service that its user has chosen.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { choiceOf } from '../../../src/engine/models/chosen.ts';
import { command, startEngine } from '../../rigs/engine.ts';
import { MODEL, startScriptedModel } from '../../rigs/scripted-model.ts';
import { learningEngine } from '../memory/rig.ts';

async function anotherService() {
  const other = await startScriptedModel();
  onTestFinished(() => other.close());
  return other;
}

test('a listed model does not follow the default service, until it is picked there', async () => {
  const [settings, other] = [{ model: 'default' }, await anotherService()];
  const { chat, model, belay } = await startEngine({ settings });
  model.script({ text: 'One.' });
  await chat.turn('first', { choice: choiceOf(belay.config(), MODEL) });
  settings.baseUrl = other.url;
  for (const options of [{}, { compact: true }]) {
    expect((await chat.turn('second', options)).problem?.code).toBe('other-service');
  }
  expect(other.requests).toEqual([]);

  other.script({ text: 'Two.' });
  const done = await chat.turn('third', { choice: choiceOf(belay.config(), MODEL) });
  expect(done.reason).toBe('finished');
});

test('a named model follows its own entry, and does not fall to the default without it', async () => {
  const other = await anotherService();
  const settings = { models: { local: { baseUrl: 'http://mistyped.test', model: MODEL } } };
  const { chat, model, belay } = await startEngine({ settings });
  const choice = choiceOf(belay.config(), 'local');
  settings.models.local.baseUrl = other.url;
  other.script({ text: 'One.' });
  expect((await chat.turn('first', { choice })).reason).toBe('finished');
  settings.models = {};
  expect((await chat.turn('second')).problem.code).toBe('other-service');
  expect(model.requests).toEqual([]);
});

test("when trust in a project lapses, its service is not replaced by the user's", async () => {
  const [users, projects] = [await anotherService(), await anotherService()];
  const project = (more) => JSON.stringify({ baseUrl: projects.url, ...more });
  const files = { '.belay/config.json': project() };
  const { openWindow, home, folder } = await startEngine({ files });
  writeFileSync(join(home, 'config.json'), JSON.stringify({ baseUrl: users.url, model: MODEL }));
  const { belay, open } = await openWindow({ settings: undefined });
  const chat = await open();
  belay.trust().grant(belay.config().trust.entries);
  projects.script({ text: 'One.' });
  await chat.turn('first');

  writeFileSync(join(folder, '.belay/config.json'), project({ safety: 'permissive' }));
  expect((await chat.turn('second')).problem.code).toBe('lapsed-service');
  expect(users.requests).toEqual([]);

  users.script({ text: 'Two.' }, { text: 'Three.' });
  const choice = choiceOf(belay.config(), MODEL);
  expect((await chat.turn('third', { choice })).reason).toBe('finished');
  belay.trust().revoke();
  expect((await (await open()).turn('fourth')).reason).toBe('finished');
});

test("learning asks the turn's service, though the default has changed meanwhile", async () => {
  const [settings, other] = [{}, await anotherService()];
  const { work, model } = await learningEngine({ settings });
  const decide = () => void (settings.baseUrl = other.url);
  await work('Build it', [command('npm run build')], { decide });
  expect([model.lessons.length, other.lessons.length]).toEqual([1, 0]);
});

test('learning makes no request for a conversation that has used its budget', async () => {
  const settings = { budget: { tokens: 1000 } };
  const { belay, open, model, texts } = await learningEngine({ settings });
  const chat = await open();
  model.script(
    { calls: [command('npm run build')], usage: { prompt_tokens: 100 } },
    { text: 'Built.', usage: { prompt_tokens: 1000 } },
  );
  await chat.send('Build it');
  await chat.answer(await chat.next('approval'));
  expect((await chat.next('done')).reason).toBe('finished');
  await belay.memories.idle();
  expect([model.lessons.length, (await texts('experience')).length]).toEqual([0, 1]);
});
