// Reads and writes the default model, and leads the user to a mistake in the config.
import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import type { ModelSettings } from '../../engine/config/model-schema.ts';
import type { Config } from '../../engine/config/schema.ts';
import { toProblem } from '../../engine/conversation/messages.ts';
import { chosenModel, serviceOf } from '../../engine/models/chosen.ts';
import { type Api, connectionTarget, type Target } from '../../engine/models/providers.ts';
import { openPlace } from '../open-place.ts';
import { readableConfig } from '../readable-config.ts';

/** `baseUrl` and `model` are empty where there is none. */
export interface Setup extends Target {
  model: string;
  api?: Api;
  /** `${NAME}`, where the key comes from the environment. */
  variable?: string;
}

export function setupOf(settings: ModelSettings = {}): Setup {
  const { provider = 'compatible', model = '', api, apiKey: variable } = settings;
  return { provider, baseUrl: '', ...connectionTarget(settings), model, api, variable };
}

export function isSameService(one: Setup, other: Setup): boolean {
  const keys = ['provider', 'baseUrl', 'api', 'variable'] as const;
  return keys.every((key) => one[key] === other[key]);
}

export async function saveSetup(belay: Belay, setup: Setup): Promise<void> {
  const { provider, baseUrl, api, variable, model } = setup;
  const settings = vscode.workspace.getConfiguration('belay');
  const { Global, Workspace } = vscode.ConfigurationTarget;
  const before = setupOf(readableConfig(belay));
  if (!isSameService(before, setup)) {
    // The old key goes first and the new one comes last, so that neither meets the other's URL.
    await settings.update('apiKey', undefined, Global);
    const service = { provider, baseUrl: baseUrl || undefined, api, apiKey: variable };
    for (const [key, value] of Object.entries(service)) await settings.update(key, value, Global);
  }
  if (before.model !== model) {
    // A workspace's own value would hide the user's.
    const where = settings.inspect('model')?.workspaceValue === undefined ? Global : Workspace;
    await settings.update('model', model, where);
  }

  warnIfOverridden(belay.config(), setup);
}

function warnIfOverridden(config: Config, { model, baseUrl, provider }: Setup): void {
  const used = setupOf(config);
  if (used.model !== model || used.baseUrl !== baseUrl) {
    void vscode.window.showWarningMessage(
      vscode.l10n.t(
        'Your choice is saved, but BELAY_MODEL or BELAY_BASE_URL in the environment overrides it.',
      ),
    );
  } else if (serviceOf(chosenModel(config)) !== serviceOf({ provider, baseUrl })) {
    void vscode.window.showWarningMessage(
      vscode.l10n.t(
        'Your choice is saved, but the entry of that name in "models" sends it to another service.',
      ),
      { modal: true },
    );
  }
}

function sourceOfMistake(belay: Belay): string {
  try {
    belay.config();
    return '';
  } catch (error) {
    return String(toProblem(error).args?.source);
  }
}

export function openBadConfig(belay: Belay): Promise<void> {
  return openPlace({ file: sourceOfMistake(belay) });
}
