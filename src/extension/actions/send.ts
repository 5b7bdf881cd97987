// Starts an action's turn, in the panel or out of sight.
import * as vscode from 'vscode';
import type { Event } from '../../engine/conversation/events.ts';
import type { UserMessage } from '../../engine/conversation/user-message.ts';
import type { Host } from '../host.ts';
import { ensureModel } from '../models/commands.ts';
import { withCancel } from '../notices.ts';
import type { Panel } from '../panel/panel.ts';
import { plainText } from '../plain-text.ts';
import { showError } from '../show-error.ts';
import { tellOutcome } from '../undo/prompts.ts';
import { outcomeOf, problemLine } from './outcome.ts';

/** An action must not join a running turn, reach hosts, or end the planning of something else. */
async function isTaken({ belay: { conversations } }: Host, panel: Panel): Promise<boolean> {
  const { id } = panel.conversation;
  if (panel.composer.hasHosts() || (await conversations.openTurns()).includes(id)) return true;
  return (await conversations.standing(id)).mode === 'plan';
}

/** One whose conversation can take the action. None if the user would not set up a model. */
async function freePanel(host: Host): Promise<Panel | undefined> {
  if (!(await ensureModel(host))) return undefined;
  const { active, sidebar } = host.panels;
  if (!(await isTaken(host, active))) return active;
  // A tab keeps its conversation.
  await sidebar.conversation.show();
  return sidebar;
}

export async function sendInPanel(host: Host, message: UserMessage): Promise<void> {
  const panel = await freePanel(host);
  if (panel) await Promise.all([panel.composer.submit(message), panel.reveal()]);
}

/** Leaves the panel and the focus alone. Notifications tell what the panel would. */
export async function sendQuietly(host: Host, message: UserMessage, label: string): Promise<void> {
  const panel = await freePanel(host);
  if (!panel) return;
  const { conversations, log } = host.belay;
  const conversation = panel.conversation.id;
  const progress = showProgress(label, () => conversations.stop(conversation).catch(log.error));
  const events: Event[] = [];

  const { unfollow } = await conversations.follow(conversation, (event) => {
    if (event.type !== 'output' && event.type !== 'reasoning') events.push(event);
    if (event.type === 'warning' && event.problem.code === 'json-no-schema') {
      void vscode.window.showWarningMessage(plainText(problemLine(event.problem)));
    }
    // An approval has a notification of its own.
    if (event.type === 'approval' || event.type === 'done') progress.dispose();
    if (event.type !== 'done') return;
    unfollow();
    announce(host, conversation, events).catch(showError);
  });
  await panel.composer.submit(message).catch((error) => {
    progress.dispose();
    unfollow();
    throw error;
  });
}

function showProgress(label: string, stop: () => unknown): vscode.Disposable {
  const { promise, resolve } = Promise.withResolvers<void>();
  void withCancel(vscode.l10n.t('Belay is working on {0}…', plainText(label)), stop, () => promise);
  return new vscode.Disposable(resolve);
}

async function announce(
  { belay, panels }: Host,
  conversation: string,
  events: Event[],
): Promise<void> {
  const outcome = outcomeOf(events);
  if (!outcome || (panels.isInSight(conversation) && !outcome.undoable)) return;
  const [undo, show] = [vscode.l10n.t('Undo'), vscode.l10n.t('Show in Chat')];
  const notify = outcome.failed
    ? vscode.window.showErrorMessage
    : vscode.window.showInformationMessage;
  const picked = await notify(
    plainText(outcome.text),
    ...(outcome.undoable ? [undo, show] : [show]),
  );
  if (picked === show) await panels.reveal(conversation);
  // This very turn, though the user may have gone on to another by now.
  const turn = events.at(-1)!.seq;
  if (picked === undo) tellOutcome(conversation, await belay.undo(conversation, { turn }));
}
