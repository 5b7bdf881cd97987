// The way into all that loads on first use. It is bundled apart from main.ts, so each of the two
// has its own copy of a module that both import, and what must exist once is handed over.
import type * as vscode from 'vscode';
import { setLanguage } from '../webview/text/language.ts';
import type { Host } from './host.ts';
import { displayLanguage } from './language.ts';

export { startHost } from './host.ts';

setLanguage(displayLanguage());

export async function runCommand(name: string, host: Host, given: unknown[]): Promise<unknown> {
  return (await import('./commands.ts')).runCommand(name, host, given);
}

export async function checkSetup(secrets: vscode.SecretStorage): Promise<unknown> {
  return (await import('./doctor.ts')).checkSetup(secrets);
}
