// What VS Code's own UI asks on the way to an answer. Each gives nothing if the user backs out.
import * as vscode from 'vscode';
import type { Question, Scope } from '../../engine/conversation/events.ts';
import { placeOf, verbOf } from '../../webview/text/proposals.ts';
import { plainText, secondQuestion } from './wording.ts';

export async function askForNote(token: vscode.CancellationToken): Promise<string | undefined> {
  const prompt = 'What should Belay do instead?';
  const options = { title: 'Reject with a Note', prompt, ignoreFocusOut: true };
  return (await vscode.window.showInputBox(options, token))?.trim();
}

export async function askForCommand(
  { command, ...place }: { command: string; cwd: string; hosts?: string[] },
  token: vscode.CancellationToken,
): Promise<string | undefined> {
  const options: vscode.InputBoxOptions = {
    title: 'Edit and Run',
    value: command,
    valueSelection: [command.length, command.length],
    prompt: `Your version is rated again, and runs ${plainText(placeOf(place))}.`,
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? undefined : 'The command is empty.'),
  };
  return vscode.window.showInputBox(options, token);
}

export async function askForScope(
  patterns: string[],
  token: vscode.CancellationToken,
): Promise<Scope | undefined> {
  const detail = plainText(patterns.join('  and  '));
  const scopes: Scope[] = ['conversation', 'workspace'];
  const items = scopes.map((scope) => ({ label: `In this ${scope}`, detail, scope }));
  const options = { title: 'Run, and Always Allow', placeHolder: 'Where may this run unasked?' };
  return (await vscode.window.showQuickPick(items, options, token))?.scope;
}

/** The second yes that a critical call needs. False rejects the call. */
export async function confirmCritical(
  question: Question,
  command: string | undefined,
): Promise<boolean | undefined> {
  const picked = await vscode.window.showWarningMessage(
    'This could be irreversible. Go ahead?',
    { modal: true, detail: secondQuestion(question, command) },
    // The first has the focus, so a stray Enter runs nothing.
    { title: 'Reject', confirmed: false },
    { title: `${verbOf(question.proposal)} Anyway`, confirmed: true },
  );
  return picked?.confirmed;
}
