import { userInfo } from 'node:os';
import * as vscode from 'vscode';
import {
  addHost,
  hostFieldMistake,
  type NewHost,
  sshConfigPath,
} from '../../engine/sources/ssh/config/hosts.ts';
import { plainText } from '../approvals/wording.ts';

interface Step {
  field: keyof NewHost;
  title: string;
  prompt: string;
  /** What holds if it is left empty. Without this, it is needed. */
  otherwise?: string;
}

function steps(): Step[] {
  const file = plainText(sshConfigPath());
  return [
    { field: 'alias', title: 'Name', prompt: `Your name for it in ${file}, such as web-1.` },
    { field: 'hostName', title: 'Address', prompt: 'Its host name or IP address.' },
    { field: 'user', title: 'User', prompt: 'Who signs in.', otherwise: userInfo().username },
    { field: 'port', title: 'Port', prompt: 'The port of its SSH server.', otherwise: '22' },
    {
      field: 'identityFile',
      title: 'Key File',
      prompt: 'The path of a private key.',
      otherwise: 'your agent, your usual keys or a password',
    },
  ];
}

/** Writes a host to the SSH config, and returns its name. Nothing is written if the user gives up. */
export async function askForNewHost(): Promise<string | undefined> {
  const given: Partial<Record<keyof NewHost, string>> = {};
  for (const { field, title, prompt, otherwise } of steps()) {
    const typed = await vscode.window.showInputBox({
      title: `Add Host: ${title}`,
      prompt,
      placeHolder: otherwise && `Leave it empty for ${otherwise}`,
      ignoreFocusOut: true,
      validateInput: (text) =>
        otherwise && !text.trim() ? undefined : hostFieldMistake(field, text.trim()),
    });
    if (typed === undefined) return undefined;
    given[field] = typed.trim();
  }
  const { alias = '', hostName = '', port } = given;
  await addHost({ ...given, alias, hostName, port: Number(port) || undefined });
  return alias;
}
