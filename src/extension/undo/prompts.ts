// What undo, rewind and retry ask and tell in VS Code's own UI.
import * as vscode from 'vscode';
import type { Conversations } from '../../engine/agent/conversations.ts';
import { visible } from '../../engine/conversation/visible.ts';
import type { UndoPreview, UndoReport } from '../../engine/undo/types.ts';
import { clip } from '../../webview/text/format.ts';
import { languageTag, say, sentences } from '../../webview/text/language.ts';
import { forecast, summariseUndo } from '../../webview/text/undo.ts';
import { flash, inform } from '../notices.ts';
import { plainText } from '../plain-text.ts';
import { showError } from '../show-error.ts';
import { showConflict } from './diffs.ts';

/** More would cover one another. */
const MAX_NOTIFICATIONS = 3;

function ask(
  question: string,
  paragraphs: string[],
  ...buttons: string[]
): Thenable<string | undefined> {
  const detail = visible(paragraphs.join('\n\n'));
  return vscode.window.showWarningMessage(question, { modal: true, detail }, ...buttons);
}

export async function confirmUndo({ files, lasting }: UndoPreview): Promise<boolean> {
  const question = vscode.l10n.t("Undo this turn's changes to files?");
  return (await ask(question, forecast(files, lasting), vscode.l10n.t('Undo'))) !== undefined;
}

/** Whether the files go back too. Undefined if the user would rather not go back at all. */
export async function confirmGoingBack(
  way: 'rewind' | 'retry',
  { files, lasting }: UndoPreview,
): Promise<{ undo: boolean } | undefined> {
  // Nothing is lost: the conversation stays as a version.
  if (files.length === 0 && lasting.length === 0) return { undo: false };
  const words = {
    rewind: [
      vscode.l10n.t('Rewind to this message?'),
      vscode.l10n.t('Undo and Rewind'),
      vscode.l10n.t('Rewind Only'),
    ],
    retry: [
      vscode.l10n.t('Send the last message again?'),
      vscode.l10n.t('Undo and Retry'),
      vscode.l10n.t('Retry Only'),
    ],
  } as const;
  const [question, both, only] = words[way];
  const kept = vscode.l10n.t('The conversation as it is now stays as an earlier version.');
  const buttons = files.length > 0 ? [both, only] : [only];
  const picked = await ask(question, [...forecast(files, lasting), kept], ...buttons);
  return picked === undefined ? undefined : { undo: picked === both };
}

/** For an undo whose turn is not in sight. */
export function tellOutcome(conversation: string, { files }: UndoReport): void {
  const left = files.filter((file) => 'reason' in file);
  const summary = summariseUndo(files);
  if (left.length === 0) return flash(summary);
  const settle = vscode.l10n.t('Resolve in a Diff');
  const told = left.slice(0, MAX_NOTIFICATIONS);
  for (const file of told) {
    const isLast = file === told.at(-1);
    const message = plainText(sentences(isLast && summary, say(file.reason)));
    void vscode.window
      .showWarningMessage(message, ...(file.texts ? [settle] : []))
      .then(async (picked) => {
        if (!picked || !file.texts) return;
        await showConflict(conversation, file, file.texts.current).catch(showError);
      });
  }
}

/** Each goes by its last message. */
export async function pickVersion(
  conversations: Conversations,
  shown: string,
): Promise<string | undefined> {
  const versions = await (await conversations.history()).versions(shown);
  if (versions.length < 2) {
    return inform(
      vscode.l10n.t('This conversation has no other version. A rewind or a retry makes one.'),
    );
  }
  const items = versions.map(async ({ id, updatedAt }) => {
    const last = await conversations.lastMessage(id);
    const text = clip(last?.text ?? '', 200).replace(/\s+/g, ' ');
    const time = new Date(updatedAt).toLocaleString(languageTag());
    return {
      id,
      label: plainText(text) || vscode.l10n.t('(no message)'),
      description: id === shown ? vscode.l10n.t('{0} (shown)', time) : time,
    };
  });
  const picked = await vscode.window.showQuickPick(Promise.all(items), {
    title: vscode.l10n.t('Versions of This Conversation'),
    placeHolder: vscode.l10n.t('Opening a version changes no file.'),
  });
  return picked?.id;
}
