// Lists what runs unasked, and revokes what the user chose to always allow.
import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import type { StandingRule } from '../../engine/store/standing-rules.ts';
import { plainText } from '../approvals/wording.ts';

interface Item extends vscode.QuickPickItem {
  /** Absent for what comes from the settings. */
  rule?: StandingRule;
}

function heading(label: string): Item {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

function standingItem(rule: StandingRule): Item {
  const where = rule.conversation === null ? 'this workspace' : `"${rule.title}"`;
  return { label: plainText(rule.pattern), description: plainText(`in ${where}`), rule };
}

function configuredItems(belay: Belay): Item[] {
  const { safety, permissions } = belay.config();
  const rules = Object.entries(permissions).flatMap(([effect, patterns]) =>
    patterns.map((pattern) => ({ label: plainText(pattern), description: effect })),
  );
  return [{ label: `Safety: ${safety}` }, ...rules];
}

export async function showPermissions(belay: Belay): Promise<void> {
  const standing = (await belay.standingRules()).map(standingItem);
  const items = [
    heading('always allowed'),
    ...standing,
    heading('from settings and config.json'),
    ...configuredItems(belay),
  ];
  const picked = await vscode.window.showQuickPick(items, {
    title: 'Permissions',
    placeHolder:
      standing.length > 0
        ? 'Pick an always-allowed pattern to revoke it'
        : 'You have not chosen to always allow anything here',
    matchOnDescription: true,
  });
  if (!picked) return;
  if (!picked.rule) {
    return vscode.commands.executeCommand('workbench.action.openSettings', '@ext:belay.belay');
  }
  await belay.revokeRule(picked.rule.id);
  vscode.window.setStatusBarMessage(`$(check) Revoked ${picked.label}`, 5_000);
  await showPermissions(belay);
}
