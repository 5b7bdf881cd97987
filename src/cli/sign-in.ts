// Passwords and host keys, on the terminal. Nothing is remembered beyond the run.
import { visible } from '../engine/conversation/visible.ts';
import type { SecretRequest, SignIn, UnknownKey } from '../engine/ports.ts';
import { hasTerminal, inTurn, readLine, readSecret } from './terminal.ts';

const NAMES: Record<SecretRequest['kind'], string> = {
  password: 'Password',
  passphrase: 'Passphrase',
  code: 'Code',
  sudo: 'sudo password',
};

class TerminalSignIn implements SignIn {
  /** Something was to be asked, and there was no terminal. */
  wentUnasked = false;

  async askSecret(request: SecretRequest, signal: AbortSignal): Promise<string | undefined> {
    if (!this.#canAsk()) return undefined;
    const { kind, subject, prompt, retry } = request;
    const asked = prompt ? `, which asks "${prompt.trim()}"` : '';
    const question = `${retry ? 'That was wrong. ' : ''}${NAMES[kind]} for ${subject}${asked}: `;
    return inTurn(signal, () => readSecret(visible(question), signal)).catch(() => undefined);
  }

  async trustKeys(keys: UnknownKey[], signal: AbortSignal): Promise<boolean> {
    if (!this.#canAsk()) return false;
    const lines = keys.map(({ host, type, fingerprint }) => `  ${host}  ${type}  ${fingerprint}`);
    const line = await inTurn(signal, () => {
      console.error(visible(['These host keys are not known yet:', ...lines].join('\n')));
      return readLine('Type "yes" to trust them: ', signal);
    }).catch(() => '');
    return line.toLowerCase() === 'yes';
  }

  #canAsk(): boolean {
    const can = hasTerminal();
    this.wentUnasked ||= !can;
    return can;
  }
}

export const terminalSignIn = new TerminalSignIn();
