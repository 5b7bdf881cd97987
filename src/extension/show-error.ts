import * as vscode from 'vscode';
import { remedyFor } from '../engine/conversation/messages.ts';
import { problemIn, sayError } from '../webview/text/language.ts';
import { openPlace } from './open-place.ts';
import { plainText } from './plain-text.ts';

/**
 * No error is left to VS Code, which would show it untranslated and make links of what it quotes,
 * such as a key in a cloned project's config.
 */
export function showError(error: unknown): void {
  const problem = problemIn(error);
  const isInSettings = problem && remedyFor(problem) === 'settings';
  const buttons = isInSettings ? [vscode.l10n.t('Open Settings')] : [];
  void vscode.window
    .showErrorMessage(plainText(sayError(error)), ...buttons)
    .then(async (picked) => {
      if (picked) await openPlace({ file: String(problem?.args?.source) }).catch(showError);
    });
}
