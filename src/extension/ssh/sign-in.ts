// Passwords and host keys, through VS Code's input boxes and dialogs.
import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import { visible } from '../../engine/conversation/visible.ts';
import type { SecretRequest, UnknownKey } from '../../engine/ports.ts';
import { clip } from '../../webview/text/format.ts';
import { sentences } from '../../webview/text/language.ts';
import { inform } from '../notices.ts';
import { plainText } from '../plain-text.ts';
import { showUntil } from '../quick-input.ts';
import { secretName, SSH_SECRET } from './secret-names.ts';

const TITLES: Record<SecretRequest['kind'], (subject: string) => string> = {
  password: (subject) => vscode.l10n.t('Password for {0}', subject),
  passphrase: (subject) => vscode.l10n.t('Passphrase for {0}', subject),
  code: (subject) => vscode.l10n.t('Code for {0}', subject),
  sudo: (subject) => vscode.l10n.t('sudo Password for {0}', subject),
};
const REMEMBER = {
  iconPath: new vscode.ThemeIcon('save'),
  tooltip: vscode.l10n.t('Use and Remember'),
};
const MAX_PROMPT = 300;
/** A system's dialog does not scroll, and no key may be trusted unseen. */
const KEYS_PER_PAGE = 12;

interface Parts {
  belay: Belay;
  storage: vscode.SecretStorage;
}

interface Typed {
  secret: string;
  remember: boolean;
}

function showBox(
  { kind, subject, prompt, retry }: SecretRequest,
  canRemember: boolean,
  signal: AbortSignal,
): Promise<Typed | undefined> {
  const box = vscode.window.createInputBox();
  const advice = [
    retry && vscode.l10n.t('That was wrong.'),
    prompt && vscode.l10n.t('The host asks: "{0}"', plainText(clip(prompt.trim(), MAX_PROMPT))),
    canRemember &&
      vscode.l10n.t("To keep it in VS Code's secret storage, use the save button above."),
  ];
  box.title = TITLES[kind](plainText(subject));
  box.prompt = sentences(...advice);
  box.placeholder = vscode.l10n.t('The model never sees it');
  box.password = true;
  box.buttons = canRemember ? [REMEMBER] : [];
  return showUntil(box, signal, (finish) => {
    box.onDidAccept(() => finish({ secret: box.value, remember: false }));
    box.onDidTriggerButton(() => box.value && finish({ secret: box.value, remember: true }));
  });
}

export async function askSecret(
  request: SecretRequest,
  signal: AbortSignal,
  { belay, storage }: Parts,
): Promise<string | undefined> {
  const name = await secretName(request, belay);
  if (name && request.retry) await storage.delete(name);
  const remembered = name && (await storage.get(name));
  if (remembered) return remembered;

  const typed = await showBox(request, name !== undefined, signal);
  if (name && typed?.remember) await storage.store(name, typed.secret);
  return typed?.secret;
}

export async function trustKeys(keys: UnknownKey[], signal: AbortSignal): Promise<boolean> {
  const lines = keys.map(({ host, type, fingerprint }) => `${host} (${type})\n${fingerprint}`);
  const question =
    keys.length === 1
      ? vscode.l10n.t('This host is new. Is its fingerprint the one that you expect?')
      : vscode.l10n.t(
          'These {0} hosts are new. Are their fingerprints the ones that you expect?',
          keys.length,
        );
  for (let start = 0; start < keys.length && !signal.aborted; start += KEYS_PER_PAGE) {
    const left = keys.length - start - KEYS_PER_PAGE;
    const onward =
      left > 0 ? vscode.l10n.t('Next ({0} More)', left) : vscode.l10n.t('Trust and Connect');
    const detail = visible(lines.slice(start, start + KEYS_PER_PAGE).join('\n'));
    // The first has the focus, so a stray Enter trusts nothing.
    const options = { modal: true, detail };
    const picked = await vscode.window.showWarningMessage(
      question,
      options,
      vscode.l10n.t('Reject'),
      onward,
    );
    if (picked !== onward) return false;
  }
  return !signal.aborted;
}

export async function forgetPasswords({ belay, storage }: Parts): Promise<void> {
  const names = (await storage.keys()).filter((name) => name.startsWith(SSH_SECRET));
  await Promise.all(names.map((name) => storage.delete(name)));
  await belay.hosts.forgetPasswords();
  inform(
    vscode.l10n.t(
      'Belay remembers no SSH password now. Open connections stay open, and other windows keep what they have used.',
    ),
  );
}
