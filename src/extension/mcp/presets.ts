// The servers that one command adds to the user's config.
import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import { sentences } from '../../webview/text/language.ts';
import { freeName, type NewServer } from './free-name.ts';

/** Gives nothing if the user backs out. */
type Preset = (belay: Belay) => Promise<NewServer | undefined>;

const braveSearch: Preset = async ({ mcp }) => {
  const typed = await vscode.window.showInputBox({
    title: vscode.l10n.t('Add Brave Search'),
    prompt: sentences(
      vscode.l10n.t('VS Code keeps the key in its secret storage.'),
      vscode.l10n.t('[Get a key]({0})', 'https://brave.com/search/api/'),
    ),
    placeHolder: vscode.l10n.t('Paste a key'),
    password: true,
    ignoreFocusOut: true,
  });
  if (!typed?.trim()) return undefined;
  await mcp.setSecret('BRAVE_API_KEY', typed.trim());
  const entry = {
    command: 'npx',
    args: ['-y', '@brave/brave-search-mcp-server', '--transport', 'stdio'],
    env: { BRAVE_API_KEY: '${secret:BRAVE_API_KEY}' },
  };
  return { name: 'brave-search', entry };
};

const awsDocs: Preset = async () => ({
  name: 'aws-docs',
  entry: { command: 'uvx', args: ['awslabs.aws-documentation-mcp-server@latest'] },
});

async function choosePath(options: vscode.OpenDialogOptions): Promise<string | undefined> {
  const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
  const [uri] = (await vscode.window.showOpenDialog({ defaultUri, ...options })) ?? [];
  return uri?.fsPath;
}

function ownServer(kind: string, path: string, folder: string): NewServer {
  const name = basename(folder).replace(/[^\p{L}\p{N}_-]+/gu, '-') || kind;
  return { name, entry: { command: 'belay', args: ['mcp', kind, path] } };
}

const knowledge: Preset = async () => {
  const title = vscode.l10n.t('Add a Knowledge Folder');
  const path = await choosePath({ title, canSelectFolders: true, canSelectFiles: false });
  return path ? ownServer('knowledge', path, path) : undefined;
};

const toolbox: Preset = async () => {
  const title = vscode.l10n.t('Add a Toolbox File');
  const path = await choosePath({ title, filters: { YAML: ['yaml', 'yml'] } });
  return path ? ownServer('toolbox', path, dirname(path)) : undefined;
};

const PRESETS = { braveSearch, awsDocs, knowledge, toolbox };
export type PresetName = keyof typeof PRESETS;

/** Returns the name of the server that was added. */
export async function addPreset(preset: PresetName, belay: Belay): Promise<string | undefined> {
  const server = await PRESETS[preset](belay);
  if (!server) return undefined;
  const name = freeName(server, belay.config());
  await belay.mcp.addServer(name, server.entry);
  return name;
}
