// What VS Code tells the user without waiting for an answer.
import * as vscode from 'vscode';

const STATUS_MS = 5_000;

export function inform(message: string): undefined {
  void vscode.window.showInformationMessage(message);
}

/** For a few seconds, in the status bar. */
export function flash(message: string): void {
  vscode.window.setStatusBarMessage(message, STATUS_MS);
}

/** Shows a notification for as long as `work` runs. Its Cancel button calls `cancel`. */
export async function withCancel<Result>(
  title: string,
  cancel: () => unknown,
  work: () => Promise<Result>,
): Promise<Result> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, (_, token) => {
    token.onCancellationRequested(cancel);
    return work();
  });
}
