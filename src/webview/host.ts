import type { MessageOf, ToHost } from './protocol.ts';

const vscode = acquireVsCodeApi();

export function post(message: MessageOf<ToHost>): void {
  vscode.postMessage(message);
}
