import * as vscode from 'vscode';
import { loadPage } from './panel/page.ts';

export function activate(context: vscode.ExtensionContext): void {
  context.subscriptions.push(
    vscode.window.registerWebviewViewProvider('belay.panel', {
      resolveWebviewView: (view) => loadPage(view.webview, context.extensionUri),
    }),
  );
}
