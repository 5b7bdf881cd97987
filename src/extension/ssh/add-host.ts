import { userInfo } from 'node:os';
import * as vscode from 'vscode';
import {
  addHost,
  hostFieldMistake,
  type NewHost,
  sshConfigPath,
} from '../../engine/sources/ssh/config/hosts.ts';
import { t } from '../../webview/text/language.ts';
import { plainText } from '../plain-text.ts';

interface Step {
  field: keyof NewHost;
  title: string;
  prompt: string;
  /** Says what holds if it is left empty. Without this, it is needed. */
  otherwise?: string;
}

function steps(): Step[] {
  const file = plainText(sshConfigPath());
  const orElse = (value: string): string => vscode.l10n.t('Leave it empty for {0}', value);
  return [
    {
      field: 'alias',
      title: vscode.l10n.t('Name'),
      prompt: vscode.l10n.t('Your name for it in {0}, such as web-1.', file),
    },
    {
      field: 'hostName',
      title: vscode.l10n.t('Address'),
      prompt: vscode.l10n.t('Its host name or IP address.'),
    },
    {
      field: 'user',
      title: vscode.l10n.t('User'),
      prompt: vscode.l10n.t('Who signs in.'),
      otherwise: orElse(userInfo().username),
    },
    {
      field: 'port',
      title: vscode.l10n.t('Port'),
      prompt: vscode.l10n.t('The port of its SSH server.'),
      otherwise: orElse('22'),
    },
    {
      field: 'identityFile',
      title: vscode.l10n.t('Key File'),
      prompt: vscode.l10n.t('The path of a private key.'),
      otherwise: vscode.l10n.t('Leave it empty for your agent, your usual keys or a password'),
    },
  ];
}

/** Writes a host to the SSH config and returns its name, unless the user gives up. */
export async function askForNewHost(): Promise<string | undefined> {
  const given: Partial<Record<keyof NewHost, string>> = {};
  for (const { field, title, prompt, otherwise } of steps()) {
    const typed = await vscode.window.showInputBox({
      title: vscode.l10n.t('Add Host: {0}', title),
      prompt,
      placeHolder: otherwise,
      ignoreFocusOut: true,
      validateInput(text) {
        if (otherwise && !text.trim()) return undefined;
        const mistake = hostFieldMistake(field, text.trim(), t);
        return mistake && plainText(mistake);
      },
    });
    if (typed === undefined) return undefined;
    given[field] = typed.trim();
  }
  const { alias = '', hostName = '', port } = given;
  await addHost({ ...given, alias, hostName, port: Number(port) || undefined });
  return alias;
}
