import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { afterTest, test, useSettings } from './harness.ts';

test("the doctor checks VS Code's own model and ripgrep", async () => {
  const provider = await vscode.extensions.getExtension('belay.scripted-provider').activate();
  provider.script({ calls: [['ping', { word: 'ok' }]] });
  await useSettings({ 'belay.provider': 'vscode', 'belay.model': 'scripted/parrot' });
  afterTest(() => vscode.commands.executeCommand('workbench.action.closeQuickOpen'));

  const findings = await vscode.commands.executeCommand('belay.doctor');
  const ofArea = (wanted) => findings.find(({ area }) => area === wanted);
  assert.equal(ofArea('model').text, 'It answers, and calls tools. Context: 20000 tokens.');
  for (const area of ['ripgrep', 'store', 'config']) assert.equal(ofArea(area).status, 'ok');
});
