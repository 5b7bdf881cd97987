// An agent reads files by itself, so its commands can hold real secrets. They run as they are, and
// stand in the log with masks.
import type { Rating } from '../conversation/events.ts';
import { MaskedText } from '../safety/secrets/masked-text.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';

/** What ends a word, or has the shell put something in its place. */
const SHELL_SYNTAX = /[\s;|&<>()`'"\\]|\$[\w{]/;
const MASK_WOULD_HIDE =
  'It holds a secret that cannot be shown, and a mask in its place could hide what the command does. ' +
  'Give the secret through a variable or a file.';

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
