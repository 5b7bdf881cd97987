// What VS Code's own UI asks on the way to an answer. Each gives nothing if the user backs out.
import * as vscode from 'vscode';
import type { Proposal, Question, Scope } from '../../engine/conversation/events.ts';
import { nameHosts, verbOf } from '../../webview/text/proposals.ts';
import { plainText } from '../plain-text.ts';
import { secondQuestion } from './wording.ts';

type Command = Proposal & { kind: 'command' };

export async function askForNote(token: vscode.CancellationToken): Promise<string | undefined> {
  const prompt = vscode.l10n.t('What should Belay do instead?');
  const options = { title: vscode.l10n.t('Reject with a Note'), prompt, ignoreFocusOut: true };
  return (await vscode.window.showInputBox(options, token))?.trim();
}

function whereItRuns({ cwd, hosts, background }: Command): string {
  const place = plainText(hosts ? nameHosts(hosts) : cwd);
  if (background) {
    return vscode.l10n.t(
      'Your version is rated again, and runs in the background until stopped, in {0}.',
      place,
    );
  }
  return hosts
    ? vscode.l10n.t('Your version is rated again, and runs on {0}.', place)
    : vscode.l10n.t('Your version is rated again, and runs in {0}.', place);
}

export async function askForCommand(
  proposal: Command,
  token: vscode.CancellationToken,
): Promise<string | undefined> {
  const { command } = proposal;
  const options: vscode.InputBoxOptions = {
    title: vscode.l10n.t('Edit and Run'),
    value: command,
    valueSelection: [command.length, command.length],
    prompt: whereItRuns(proposal),
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? undefined : vscode.l10n.t('The command is empty.')),
  };
  return vscode.window.showInputBox(options, token);
}

export async function askForScope(
  patterns: string[],
  token: vscode.CancellationToken,
): Promise<Scope | undefined> {
  const detail = plainText(patterns.join('  ·  '));
  const items: (vscode.QuickPickItem & { scope: Scope })[] = [
    { label: vscode.l10n.t('In this conversation'), detail, scope: 'conversation' },
    { label: vscode.l10n.t('In this workspace'), detail, scope: 'workspace' },
  ];
  const options = {
    title: vscode.l10n.t('Run, and Always Allow'),
    placeHolder: vscode.l10n.t('Where may this run unasked?'),
  };
  return (await vscode.window.showQuickPick(items, options, token))?.scope;
}

/** The second yes that a critical call needs. False rejects the call. */
export async function confirmCritical(question: Question): Promise<boolean | undefined> {
  const picked = await vscode.window.showWarningMessage(
    vscode.l10n.t('This could be irreversible. Go ahead?'),
    { modal: true, detail: secondQuestion(question) },
    // The first has the focus, so a stray Enter runs nothing.
    { title: vscode.l10n.t('Reject'), confirmed: false },
    { title: vscode.l10n.t('{0} Anyway', verbOf(question.proposal)), confirmed: true },
  );
  return picked?.confirmed;
}
