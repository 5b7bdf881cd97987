// Shows the project's settings that need trust, and takes the user's word on them.
import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import { describeEntries, type TrustEntry } from '../../engine/config/trust.ts';
import { say } from '../../webview/text/language.ts';
import { inform } from '../notices.ts';
import { plainText } from '../plain-text.ts';
import { readableConfig } from '../readable-config.ts';

/** A system's dialog does not scroll, and nothing may be trusted unseen. */
const PAGE = /.{1,1000}/gsu;

/** True if the user went through all of the entries and then pressed `button`. */
async function present(entries: TrustEntry[], message: string, button: string): Promise<boolean> {
  // A dialog drops indentation.
  const pages = describeEntries(entries).replaceAll('\n  ', '\n• ').match(PAGE) ?? [];
  for (const [index, detail] of pages.entries()) {
    const title =
      pages.length > 1
        ? vscode.l10n.t('{0} ({1} of {2})', message, index + 1, pages.length)
        : message;
    const onward = index === pages.length - 1 ? button : vscode.l10n.t('Next');
    if (!(await vscode.window.showWarningMessage(title, { modal: true, detail }, onward))) {
      return false;
    }
  }
  return true;
}

/** True when the user has just trusted them. */
export async function reviewProjectSettings(belay: Belay): Promise<boolean> {
  const { entries, granted, waiting } = belay.config().trust;
  const file = belay.trust();
  if (entries.length === 0) {
    inform(vscode.l10n.t('This project sets nothing that needs trust.'));
    return false;
  }
  if (granted) {
    const message = vscode.l10n.t('You trust these settings of this project until they change.');
    if (await present(entries, message, vscode.l10n.t('Stop Trusting'))) file.revoke();
    return false;
  }
  const question = vscode.l10n.t(
    'Trust these settings of this project? They can let commands run unasked, or send your key and code elsewhere.',
  );
  if (!(await present(waiting, question, vscode.l10n.t('Trust')))) return false;
  file.grant(entries);
  return true;
}

export function untrustedEntries(belay: Belay): TrustEntry[] {
  return readableConfig(belay)?.trust.waiting ?? [];
}

async function invite(entries: TrustEntry[]): Promise<void> {
  const keys = [...new Set(entries.map(({ key }) => key))].join(', ');
  const message = say({ code: 'untrusted', args: { keys } });
  if (await vscode.window.showWarningMessage(plainText(message), vscode.l10n.t('Review'))) {
    await vscode.commands.executeCommand('belay.reviewProjectSettings');
  }
}

/** Returns a check that invites a review when an entry that is new or changed waits for trust. */
export function trustCheck(belay: Belay): () => void {
  let seen = new Set<string>();
  return () => {
    // Whoever chose Restricted Mode has said what they think of this project.
    const trust = vscode.workspace.isTrusted && readableConfig(belay)?.trust;
    if (!trust) return;
    const isNew = trust.waiting.some((entry) => !seen.has(JSON.stringify(entry)));
    seen = new Set(trust.entries.map((entry) => JSON.stringify(entry)));
    if (isNew) invite(trust.waiting).catch(belay.log.error);
  };
}
