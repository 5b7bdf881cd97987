// One VS Code and one scripted model for all the tests of a file.
import { afterAll, afterEach, beforeAll } from 'vitest';
import { startScriptedModel } from './scripted-model.ts';
import { startVsCode } from './vscode.ts';

/**
 * Hands both to `ready` before the first test. `options` gets the model, and returns the options of
 * `startVsCode`, where `builtIn` is empty unless given: a story that needs a language server names it,
 * as in `builtIn: ['typescript-language-features']`. A test that fails leaves a screenshot in
 * test-results/ and prints Belay's log.
 */
export function shareVsCode({ modelRules, options, ready }) {
  let model;
  let vscode;

  beforeAll(async () => {
    model = await startScriptedModel(modelRules);
    vscode = await startVsCode({ builtIn: [], ...(await options(model)) });
    await ready({ model, vscode });
  });

  afterEach(async ({ task }) => {
    model.clear();
    if (task.result?.state !== 'fail') return;
    await vscode.screenshot(`failed-${task.name.replace(/\W+/g, '-').slice(0, 40)}`);
    console.error(vscode.log());
  });

  afterAll(async () => {
    await vscode?.close();
    model?.close();
  });
}

/** What the model was last told: as a rule, a call's result. */
export function lastMessage(model) {
  return model.requests.at(-1).messages.at(-1).content;
}
