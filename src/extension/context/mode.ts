import * as vscode from 'vscode';
import type { Mode } from '../../engine/conversation/user-message.ts';

export async function pickMode(current: Mode): Promise<Mode | undefined> {
  const modes = [
    {
      mode: 'agent' as const,
      label: `$(hubot) ${vscode.l10n.t('Agent')}`,
      detail: vscode.l10n.t('Edit files and run commands'),
    },
    {
      mode: 'plan' as const,
      label: `$(checklist) ${vscode.l10n.t('Plan')}`,
      detail: vscode.l10n.t('Only read, and propose a plan'),
    },
  ];
  // The other one comes first, so that Enter switches.
  const others = modes.filter(({ mode }) => mode !== current);
  const marked = modes
    .filter(({ mode }) => mode === current)
    .map((item) => ({ ...item, description: vscode.l10n.t('current') }));
  const items = [...others, ...marked];
  return (await vscode.window.showQuickPick(items, { title: vscode.l10n.t('Switch Mode') }))?.mode;
}
