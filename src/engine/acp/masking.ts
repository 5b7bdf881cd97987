// An agent reads files by itself, so its calls can hold real secrets. They run as they are, and stand
// in the log with masks.
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Rating } from '../conversation/events.ts';
import { MaskedText } from '../safety/secrets/masked-text.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import { commandOf, inputOf } from './reported.ts';

/** What ends a word, or has the shell put something in its place. */
const SHELL_SYNTAX = /[\s;|&<>()`'"\\]|\$[\w{]/;
const MASK_WOULD_HIDE =
  'It holds a secret that cannot be shown, and a mask in its place could hide what the command ' +
  'does. Give the secret through a variable or a file.';

/** A value may be known as a secret only by its key, and a command's word by those before it. */
export function maskedCall(call: ToolCallUpdate, secrets: Secrets): ToolCallUpdate {
  function mask(key: string, value: unknown): unknown {
    if (typeof value !== 'string') return value;
    const masked = secrets.mask(value);
    if (masked !== value) return masked;
    const label = `${key}: `;
    const labelled = secrets.mask(label + value);
    return labelled.startsWith(label) ? labelled.slice(label.length) : value;
  }
  const command = commandOf(call)?.command;
  const asOneLine = command ? { ...call, rawInput: { ...inputOf(call), command } } : call;
  return JSON.parse(JSON.stringify(asOneLine, mask)) as ToolCallUpdate;
}

/** Why the user could not judge this command with masks in it, if they could not. */
export function objectionToMasks(command: string, secrets: Secrets): string | undefined {
  const values = secrets.find(command).map(({ start, end }) => command.slice(start, end));
  return values.some((value) => SHELL_SYNTAX.test(value)) ? MASK_WOULD_HIDE : undefined;
}

/** A reason quotes a piece of the command, which may lack the words that mark a secret as one. */
export function withoutSecrets(rating: Rating, command: string, secrets: Secrets): Rating {
  const masked = new MaskedText(command, secrets);
  if (masked.text === command) return rating;
  const { code, args = {} } = rating.reason;
  const concealed = Object.entries(args).map(([name, value]) => {
    const quotesSecret = name === 'part' && !masked.text.includes(String(value));
    return [name, quotesSecret ? masked.text : masked.conceal(String(value))];
  });
  return { ...rating, reason: { code, args: Object.fromEntries(concealed) } };
}
