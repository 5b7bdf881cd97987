// The adapter for VS Code's language model API, against the provider of a second extension.
import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { editorModels } from '../../src/extension/models/editor-models.ts';
import { ask, contract, PIXEL, user } from '../rigs/services/contract.ts';
import { test } from './harness.ts';

const NAME = 'scripted/parrot';
const LACKS = [
  ...'system reasoning signatures images usage limits bytes hints'.split(' '),
  ...'wrong-key forbidden no-balance unknown-model bad-request service-error'.split(' '),
];

function modelTest(name, check) {
  test(`VS Code's model ${name}`, async () => {
    const provider = await vscode.extensions.getExtension('belay.scripted-provider').activate();
    await check(await editorModels.open(NAME), provider);
  });
}

for (const [name, check] of contract(LACKS)) modelTest(name, check);

modelTest('is listed, and knows its context', async (model) => {
  const listed = await editorModels.list();
  assert.equal(listed.find((each) => each.model === NAME).title, 'Parrot');
  assert.equal(model.contextTokens, 20_000);
  await assert.rejects(editorModels.open('scripted/crow'), /offers no model named scripted\/crow/);
  await assert.rejects(editorModels.open('crow'), /offers no model named crow/);
});

modelTest('gets the system prompt before the first message', async (model, provider) => {
  await ask(model);
  const [first, second] = provider.seen().messages;
  assert.deepEqual([first.role, second.text], ['user', 'Hello']);
  assert.match(first.text, /You are under test/);
});

modelTest('is told of images that it cannot get, as is the user', async (model, provider) => {
  const { warning } = await ask(model, [user('What is this?', [PIXEL])]);
  assert.equal(warning.code, 'no-images');
  assert.match(provider.seen().messages.at(-1).text, /^What is this\?[^]*images are left out/);
});

modelTest('has its tokens counted by its provider', async (model, provider) => {
  provider.script({ text: 'x'.repeat(400) });
  const { usage } = await ask(model, [user('y'.repeat(4000))]);
  assert.equal(usage.output, 100);
  assert.ok(usage.input > 1000 && usage.input < 1100, String(usage.input));
});

for (const fault of ['consent', 'blocked', 'quota', 'no-model', 'failed']) {
  modelTest(`names the fault editor-${fault}`, async (model, provider) => {
    provider.script({ fault: `editor-${fault}` });
    const { problem, retry } = await ask(model).catch((error) => error);
    assert.deepEqual([problem.code, retry], [`editor-${fault}`, undefined]);
  });
}
