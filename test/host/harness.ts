// The little that a suite needs inside VS Code's extension host, where Vitest cannot run.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

export const tests = [];
const cleanUps = [];

export function test(name, body) {
  tests.push({ name, body });
}

export function afterTest(cleanUp) {
  cleanUps.push(cleanUp);
}

export async function runTest({ name, body }) {
  const started = Date.now();
  const overdue = sleep(40_000, 'It never ended.', { ref: false });
  const error = await Promise.race([body(), overdue]).catch(
    (thrown) => thrown.stack ?? String(thrown),
  );
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  await vscode.workspace.saveAll();
  await vscode.commands.executeCommand('workbench.action.closeAllEditors');
  return { name, error, ms: Date.now() - started };
}

export async function until(condition) {
  const deadline = Date.now() + 30_000;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`Never came true: ${condition}`);
    await sleep(25);
  }
}

export const workspace = () => vscode.workspace.workspaceFolders[0].uri.fsPath;
export const uriOf = (name) => vscode.Uri.file(join(workspace(), name));
export const onDisk = (name, encoding = 'utf8') => readFileSync(uriOf(name).fsPath, encoding);

export async function useSettings(settings) {
  const update = (name, value) => vscode.workspace.getConfiguration().update(name, value, true);
  for (const [name, value] of Object.entries(settings)) {
    await update(name, value);
    afterTest(() => update(name, undefined));
  }
}
