// Starts the engine with VS Code's files, settings, secrets and prompts as its ports.
import * as vscode from 'vscode';
import { type Belay, type BelayOptions, createBelay } from '../belay.ts';
import type { Log } from '../engine/ports.ts';
import { builtInTools } from '../engine/tools/built-in.ts';
import { editorFiles } from './files/editor-files.ts';
import { folders } from './folders.ts';
import { codeTools } from './intelligence/tools.ts';
import { editorSchemas } from './json/schemas.ts';
import { mcpPorts } from './mcp/ports.ts';
import { editorModels } from './models/editor-models.ts';
import { findRipgrep } from './ripgrep.ts';
import type { Keys } from './setup/keys.ts';
import { userSettings, workspaceSettings } from './setup/settings.ts';

const signIn = (): Promise<typeof import('./ssh/sign-in.ts')> => import('./ssh/sign-in.ts');

export async function startEngine(
  storage: vscode.SecretStorage,
  keys: Keys,
  log: Log,
  overrides?: Partial<BelayOptions>,
): Promise<Belay> {
  const belay: Belay = await createBelay({
    folders,
    log,
    settings: userSettings,
    workspaceSettings,
    restricted: () => !vscode.workspace.isTrusted,
    tools: [...builtInTools, ...codeTools],
    files: editorFiles,
    jsonSchemas: editorSchemas,
    editorModels,
    apiKey: (baseUrl) => keys.get(baseUrl),
    ripgrep: async () => findRipgrep(vscode.env.appRoot),
    ...mcpPorts(storage),
    signIn: {
      askSecret: async (...asked) => (await signIn()).askSecret(...asked, { belay, storage }),
      trustKeys: async (...asked) => (await signIn()).trustKeys(...asked),
    },
    ...overrides,
  });
  return belay;
}
