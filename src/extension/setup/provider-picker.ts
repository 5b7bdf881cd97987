// The first step of the set-up: what is found here, and then every preset.
import * as vscode from 'vscode';
import { keyVariables, localServers } from '../../engine/models/discover.ts';
import { PROVIDER_IDS, type ProviderId, PROVIDERS } from '../../engine/models/providers.ts';
import { translate } from '../../webview/text/language.ts';
import { editorModels } from '../models/editor-models.ts';
import { pickFromSections, type Row } from '../models/sections.ts';
import { stepTitle } from './step-title.ts';

export interface PickedProvider {
  provider: ProviderId;
  /** Of a server that has answered. */
  baseUrl?: string;
  /** `${NAME}`, for a key in the environment. */
  variable?: string;
}

type ProviderRow = Row<PickedProvider>;

async function serverRows(): Promise<ProviderRow[]> {
  return (await localServers()).map(({ provider, baseUrl }) => ({
    label: `$(server) ${translate(PROVIDERS[provider].name)}`,
    description: new URL(baseUrl).host,
    value: { provider, baseUrl },
  }));
}

function keyRows(): ProviderRow[] {
  return keyVariables().map(({ provider, variable }) => ({
    label: `$(key) ${translate(PROVIDERS[provider].name)}`,
    description: variable,
    value: { provider, variable: `\${${variable}}` },
  }));
}

async function editorRows(): Promise<ProviderRow[]> {
  if ((await editorModels.list()).length === 0) return [];
  const label = `$(vscode) ${vscode.l10n.t("VS Code's models")}`;
  const description = vscode.l10n.t('such as those of Copilot');
  return [{ label, description, value: { provider: 'vscode' } }];
}

function presetRow(provider: ProviderId): ProviderRow {
  const { name, urls, urlHint = '' } = PROVIDERS[provider];
  const [, , host] = (urls[0]?.url ?? urlHint).split('/');
  const description = provider === 'compatible' ? vscode.l10n.t('any other URL') : host;
  return { label: translate(name), description, value: { provider } };
}

export function pickProvider(): Promise<PickedProvider | undefined> {
  const presets = PROVIDER_IDS.filter((provider) => provider !== 'vscode').map(presetRow);
  return pickFromSections({
    title: stepTitle(vscode.l10n.t('Provider')),
    placeholder: vscode.l10n.t('Which service runs your model?'),
    sections: [
      { title: vscode.l10n.t('Needs no key'), rows: editorRows },
      { title: vscode.l10n.t('Running here'), rows: serverRows },
      { title: vscode.l10n.t('Key in the environment'), rows: keyRows() },
      { title: vscode.l10n.t('All providers'), rows: presets },
    ],
  });
}
