// VS Code's `belay.*` settings, kept apart by who wrote them. A setting's default is left out,
// since it would hide a value in a config file.
import * as vscode from 'vscode';
import { configSchema } from '../../engine/config/schema.ts';

type Values = Record<string, unknown>;
type Inspected = ReturnType<vscode.WorkspaceConfiguration['inspect']>;

function collect(valueIn: (found: Inspected) => unknown): Values {
  const folder = vscode.workspace.workspaceFolders?.[0];
  const section = vscode.workspace.getConfiguration('belay', folder);
  const given = Object.keys(configSchema.shape).map((key) => [key, valueIn(section.inspect(key))]);
  return Object.fromEntries(given.filter(([, value]) => value !== undefined));
}

export function userSettings(): Values {
  return collect((found) => found?.globalValue);
}

/** These may have come with a cloned repository, so they loosen nothing until they are trusted. */
export function workspaceSettings(): Values {
  return collect((found) => found?.workspaceValue ?? found?.workspaceFolderValue);
}
