// The JSON schemas that VS Code has for a file.
import { dirname } from 'node:path';
import * as vscode from 'vscode';
import type { JsonSchemas } from '../../engine/ports.ts';
import { anySignal } from '../../engine/signals.ts';
import { bytesOf } from '../../engine/sources/web/body.ts';
import { type Association, associationsIn, naming, schemasFor } from './associations.ts';

const DOWNLOAD_MS = 10_000;
const MAX_MB = 15;

/** What extensions and the user's own settings name. A cloned repository has no say in these. */
function trusted(folder: string | undefined): Association[] {
  const ofExtensions = vscode.extensions.all.flatMap(({ packageJSON, extensionPath }) =>
    associationsIn(packageJSON.contributes?.jsonValidation, { folder: extensionPath }),
  );
  const ofUser = vscode.workspace.getConfiguration('json', null).inspect('schemas')?.globalValue;
  return [...ofExtensions, ...associationsIn(ofUser, { folder })];
}

function ofWorkspace(file: vscode.Uri, folder: string | undefined): Association[] {
  const found = vscode.workspace.getConfiguration('json', file).inspect('schemas');
  const { workspaceFile } = vscode.workspace;
  const shared = workspaceFile
    ? associationsIn(found?.workspaceValue, { folder: dirname(workspaceFile.fsPath), isRoot: true })
    : [];
  return [...shared, ...associationsIn(found?.workspaceFolderValue, { folder, isRoot: true })];
}

async function download(url: string, signal: AbortSignal): Promise<Uint8Array> {
  const settings = vscode.workspace.getConfiguration('json.schemaDownload');
  // A workspace can switch downloads off, but not back on.
  if (!settings.get('enable', true) || settings.inspect('enable')?.globalValue === false) {
    throw new Error(vscode.l10n.t('The setting json.schemaDownload.enable is off.'));
  }
  const response = await fetch(url, {
    signal: anySignal([signal, AbortSignal.timeout(DOWNLOAD_MS)]),
  });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return bytesOf(response.body, MAX_MB);
}

export const editorSchemas: JsonSchemas = {
  async find(file) {
    const uri = vscode.Uri.file(file);
    const folder = vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
    return schemasFor(file, [...trusted(folder), ...ofWorkspace(uri, folder)]);
  },

  async read(url, signal) {
    const named = naming(url, trusted(undefined));
    if (!named) return undefined;
    if (named.schema) return JSON.stringify(named.schema);
    // VS Code serves the schemas of its own files under `vscode:`.
    const bytes = /^https?:/.test(url)
      ? await download(url, signal)
      : await vscode.workspace.fs.readFile(vscode.Uri.parse(url));
    return new TextDecoder().decode(bytes);
  },
};
