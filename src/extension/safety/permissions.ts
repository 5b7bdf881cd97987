// Lists what runs unasked, and revokes what the user chose to always allow.
import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import type { StandingRule } from '../../engine/store/standing-rules.ts';
import { flash } from '../notices.ts';
import { openSettings } from '../open-place.ts';
import { plainText } from '../plain-text.ts';
import { heading } from '../quick-input.ts';

interface Item extends vscode.QuickPickItem {
  /** Absent for what comes from the settings. */
  rule?: StandingRule;
}

function standingItem(rule: StandingRule): Item {
  const where =
    rule.conversation === null
      ? vscode.l10n.t('in this workspace')
      : vscode.l10n.t('in "{0}"', rule.title ?? '');
  return { label: plainText(rule.pattern), description: plainText(where), rule };
}

function configuredItems(belay: Belay): Item[] {
  const { safety, permissions } = belay.config();
  const rules = Object.entries(permissions).flatMap(([effect, patterns]) =>
    patterns.map((pattern) => ({
      label: plainText(pattern),
      description: `permissions.${effect}`,
    })),
  );
  return [{ label: vscode.l10n.t('Safety: {0}', safety) }, ...rules];
}

export async function showPermissions(belay: Belay): Promise<void> {
  const standing = (await belay.standingRules()).map(standingItem);
  const items: Item[] = [
    heading(vscode.l10n.t('always allowed')),
    ...standing,
    heading(vscode.l10n.t('from settings and config.json')),
    ...configuredItems(belay),
  ];
  const picked = await vscode.window.showQuickPick(items, {
    title: vscode.l10n.t('Permissions'),
    placeHolder:
      standing.length > 0
        ? vscode.l10n.t('Pick an always-allowed pattern to revoke it')
        : vscode.l10n.t('You have not chosen to always allow anything here'),
    matchOnDescription: true,
  });
  if (!picked) return;
  if (!picked.rule) return openSettings();
  await belay.revokeRule(picked.rule.id);
  flash(`$(check) ${vscode.l10n.t('Revoked {0}', picked.label)}`);
  await showPermissions(belay);
}
