import * as vscode from 'vscode';
import { type Problem, remedyFor, toProblem } from '../../engine/conversation/messages.ts';
import type { ProviderId } from '../../engine/models/providers.ts';
import { say } from '../../webview/text/language.ts';
import { pickFromSections, type Row } from '../models/sections.ts';
import { plainText } from '../plain-text.ts';
import { stepTitle } from './step-title.ts';

export type Picked =
  | { model: string }
  /** The user must mend it before there is a list. */
  | { problem: Problem }
  | { otherService: true };

interface ModelPicker {
  provider: ProviderId;
  current: string | undefined;
  list(signal: AbortSignal): Promise<string[]>;
}

function placeholderFor(provider: ProviderId): string {
  if (provider === 'azure') return vscode.l10n.t('Type the name of your deployment');
  if (provider === 'bedrock') return vscode.l10n.t('Type the id of a model or inference profile');
  return vscode.l10n.t('Pick a model, or type its name');
}

/** Offers the service's models. Not every service lists them, so a typed name is taken too. */
export async function pickModel(options: ModelPicker): Promise<Picked | undefined> {
  const { provider, current, list } = options;
  const close = new AbortController();
  let wantsKey: Picked | undefined;

  async function rows(signal: AbortSignal): Promise<Row<Picked>[]> {
    try {
      return (await list(signal)).map((model) => ({
        label: plainText(model),
        current: model === current,
        value: { model },
      }));
    } catch (error) {
      const problem = toProblem(error);
      if (remedyFor(problem) === 'key') {
        wantsKey = { problem };
        close.abort();
      }
      const label = `$(arrow-left) ${vscode.l10n.t('Check the URL')}`;
      return [{ label, detail: plainText(say(problem)), value: { problem } }];
    }
  }

  const elsewhere = `$(gear) ${vscode.l10n.t('Another Provider…')}`;
  const picked = await pickFromSections<Picked>({
    title: stepTitle(vscode.l10n.t('Model')),
    placeholder: placeholderFor(provider),
    sections: [{ rows }, { rows: [{ label: elsewhere, value: { otherService: true } }] }],
    typed: (model) => ({ model }),
    signal: close.signal,
  });
  return picked ?? wantsKey;
}
