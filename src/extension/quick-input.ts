import * as vscode from 'vscode';

export function heading(label = ''): vscode.QuickPickItem {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

/** Shows it until `listen` finishes it, or with no value until the user or `signal` gives up. */
export async function showUntil<Value>(
  input: vscode.QuickInput,
  signal: AbortSignal | undefined,
  listen: (finish: (value: Value) => void) => void,
): Promise<Value | undefined> {
  const { promise, resolve } = Promise.withResolvers<Value | undefined>();
  const giveUp = (): void => resolve(undefined);
  signal?.addEventListener('abort', giveUp);
  input.onDidHide(giveUp);
  input.ignoreFocusOut = true;
  listen(resolve);
  if (signal?.aborted) giveUp();
  else input.show();
  return promise.finally(() => {
    signal?.removeEventListener('abort', giveUp);
    input.dispose();
  });
}
