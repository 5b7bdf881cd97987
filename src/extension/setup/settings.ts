// VS Code's `belay.*` settings, kept apart by who wrote them. A setting's default is left out,
// since it would hide a value in a config file.
import * as vscode from 'vscode';
import { configSchema } from '../../engine/config/schema.ts';

type Values = Record<string, unknown>;
type Inspected = ReturnType<vscode.WorkspaceConfiguration['inspect']>;

/** Kept, since VS Code takes milliseconds over them and a turn reads the config several times. */
let inspected: [key: string, found: Inspected][] | undefined;
// Made as the engine loads, so they are called before any listener that reads the config.
vscode.workspace.onDidChangeConfiguration(() => (inspected = undefined));
vscode.workspace.onDidChangeWorkspaceFolders(() => (inspected = undefined));

function inspectAll(): [key: string, found: Inspected][] {
  const folder = vscode.workspace.workspaceFolders?.[0];
  const section = vscode.workspace.getConfiguration('belay', folder);
  return Object.keys(configSchema.shape).map((key) => [key, section.inspect(key)]);
}

function collect(valueIn: (found: Inspected) => unknown): Values {
  inspected ??= inspectAll();
  const given = inspected.map(([key, found]) => [key, valueIn(found)]);
  return structuredClone(Object.fromEntries(given.filter(([, value]) => value !== undefined)));
}

export function userSettings(): Values {
  return collect((found) => found?.globalValue);
}

/** These may have come with a cloned repository, so they loosen nothing until they are trusted. */
export function workspaceSettings(): Values {
  return collect((found) => found?.workspaceValue ?? found?.workspaceFolderValue);
}
