import * as vscode from 'vscode';

export function stepTitle(step: string): string {
  return vscode.l10n.t('Set Up Belay: {0}', step);
}
