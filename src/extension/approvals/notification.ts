import * as vscode from 'vscode';
import { sentences } from '../../webview/text/language.ts';
import { isEditable, offersApplyEdits, verbOf } from '../../webview/text/proposals.ts';
import { plainText } from '../plain-text.ts';
import type { Waiting } from '../turns.ts';
import { riskLine, summarize } from './wording.ts';

/** VS Code cuts a longer one, and would show what is left of a link as text. */
const MAX_LENGTH = 1000;

type Link = [label: string, command: string];

/** The ways to say yes. */
function approvingLinks(approval: Waiting['approval']): Link[] {
  const { proposal, patterns, offersRoot } = approval;
  const links: Link[] = [[verbOf(proposal), 'belay.approve']];
  if (isEditable(proposal)) links.push([vscode.l10n.t('Edit'), 'belay.editCommand']);
  if (offersApplyEdits(approval)) {
    links.push([vscode.l10n.t('Apply edits for this turn'), 'belay.applyForTurn']);
  }
  if (patterns) links.push([vscode.l10n.t('Always allow'), 'belay.alwaysAllow']);
  if (offersRoot) {
    const label = vscode.l10n.t('Read as root on these hosts in this conversation');
    links.push([label, 'belay.readAsRoot']);
  }
  return links;
}

/** What is not shown `whole` cannot be approved from here. */
function linksFor(approval: Waiting['approval'], whole: boolean): Link[] {
  const reject: Link = [vscode.l10n.t('Reject with a note'), 'belay.rejectWithNote'];
  if (!whole) return [[vscode.l10n.t('Show all of it'), 'belay.showWaiting'], reject];
  return [...approvingLinks(approval), [vscode.l10n.t('Show'), 'belay.showWaiting'], reject];
}

function message({ id, approval }: Waiting, name: string | undefined): string {
  const { rating, proposal } = approval;
  const markdownOf = ([label, command]: Link): string =>
    `[${label}](command:${command}?${encodeURIComponent(JSON.stringify(id))} "${label}")`;
  const { text, whole } = summarize(proposal);
  const lead = name && vscode.l10n.t('In "{0}":', name);
  if (proposal.kind === 'form') {
    const link = markdownOf([vscode.l10n.t('Fill in'), 'belay.showWaiting']);
    return `${sentences(lead, text)} — ${link}`;
  }
  const links = linksFor(approval, whole).map(markdownOf);
  const question = sentences(lead, plainText(riskLine(rating)), text);
  const joined = (): string => `${question} — ${links.join(' · ')}`;
  while (links.length > 1 && joined().length > MAX_LENGTH) links.pop();
  return joined();
}

/**
 * Asks in a notification that goes away once it is `settled`. Only a progress notification can be
 * withdrawn, and it has just one button, so the other answers are links.
 */
export function notify(
  waiting: Waiting,
  name: string | undefined,
  settled: vscode.CancellationToken,
): void {
  const withdrawn = new Promise((resolve) => settled.onCancellationRequested(resolve));
  const isForm = waiting.approval.proposal.kind === 'form';
  const no = isForm ? vscode.l10n.t('Decline') : vscode.l10n.t('Reject');
  const options = {
    location: vscode.ProgressLocation.Notification,
    title: message(waiting, name),
    // VS Code takes a string here as the button's label, though its types do not say so.
    cancellable: no as unknown as true,
  };
  void vscode.window.withProgress(options, async (progress, token) => {
    // A bar that stands still: nothing is running.
    progress.report({ increment: 100 });
    const rejection = token.onCancellationRequested(() =>
      vscode.commands.executeCommand('belay.reject', waiting.id),
    );
    await withdrawn;
    rejection.dispose();
  });
}
