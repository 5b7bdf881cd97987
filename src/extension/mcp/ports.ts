// What sign-ins to MCP servers and APIs need of VS Code: secret storage, a browser, an input box.
import * as vscode from 'vscode';
import type { Browser, Ports, ValueRequest } from '../../engine/ports.ts';
import { plainText } from '../plain-text.ts';
import { showUntil } from '../quick-input.ts';

const browser: Browser = {
  reach: async (url) => (await vscode.env.asExternalUri(vscode.Uri.parse(url))).toString(true),
  async open(url) {
    // VS Code takes a string too. A Uri would decode the query, and so break a URL inside it.
    const opened = await vscode.env.openExternal(url as unknown as vscode.Uri);
    if (!opened) throw new Error(vscode.l10n.t('The browser was not opened.'));
  },
};

function askValue(
  { server, label, password, options }: ValueRequest,
  signal: AbortSignal,
): Promise<string | undefined> {
  const title = vscode.l10n.t('{0} Needs a Value', plainText(server));
  if (options) {
    const picker = vscode.window.createQuickPick<vscode.QuickPickItem & { value: string }>();
    picker.title = title;
    picker.placeholder = plainText(label);
    picker.items = options.map((value) => ({ label: plainText(value), value }));
    return showUntil<string>(picker, signal, (finish) =>
      picker.onDidChangeSelection(([picked]) => picked && finish(picked.value)),
    );
  }
  const box = vscode.window.createInputBox();
  box.title = title;
  box.prompt = plainText(label);
  box.placeholder = vscode.l10n.t('VS Code keeps it in its secret storage');
  box.password = password;
  return showUntil<string>(box, signal, (finish) => box.onDidAccept(() => finish(box.value)));
}

export function mcpPorts(
  storage: vscode.SecretStorage,
): Pick<Ports, 'vault' | 'browser' | 'askValue'> {
  return {
    vault: {
      get: async (key) => storage.get(key),
      set: async (key, value) =>
        value === undefined ? storage.delete(key) : storage.store(key, value),
    },
    browser,
    askValue,
  };
}
