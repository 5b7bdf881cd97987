// Passwords and host keys, on the terminal. Nothing is remembered beyond the run.
import { visible } from '../engine/conversation/visible.ts';
import type { SecretRequest, SignIn } from '../engine/ports.ts';
import { hasTerminal, readLine, readSecret } from './terminal.ts';

const NAMES: Record<SecretRequest['kind'], string> = {
  password: 'Password',
  passphrase: 'Passphrase',
  code: 'Code',
  sudo: 'sudo password',
};

export const terminalSignIn: SignIn = {
  async askSecret({ kind, subject, prompt, retry }, signal) {
    if (!hasTerminal()) return undefined;
    const asked = prompt ? `, which asks "${prompt.trim()}"` : '';
    const question = `${retry ? 'That was wrong. ' : ''}${NAMES[kind]} for ${subject}${asked}: `;
    return readSecret(visible(question), signal).catch(() => undefined);
  },

  async trustKeys(keys, signal) {
    if (!hasTerminal()) return false;
    const lines = keys.map(({ host, type, fingerprint }) => `  ${host}  ${type}  ${fingerprint}`);
    console.error(visible(['These host keys are not known yet:', ...lines].join('\n')));
    const line = await readLine('Type "yes" to trust them: ', signal).catch(() => '');
    return line.toLowerCase() === 'yes';
  },
};
