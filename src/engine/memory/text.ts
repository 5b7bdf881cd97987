// What may be kept as a memory's text.
import { MASKS } from '../safety/secrets/masks.ts';
import { holdsMask, type Secrets } from '../safety/secrets/secrets.ts';

export { clip } from '../sources/files/lines.ts';

export const MAX_TEXT = 600;

/** Masking knows `password=x`, but "remember" invites "the password is x". Not "is in the vault". */
const SPOKEN_SECRET =
  /(\b(?:password|passphrase|passcode|pin|secret|token|api key)(?: (?:for|of|to) (?:\S+ ){0,2}\S+)? is +|(?:密码|口令|密钥|令牌)[是为] *)(?!(?:in|at|on|under|not|the|an?|kept|set|sent|read|valid|invalid|wrong|missing|[a-z]+ed)\b|\*\*\*)[!-~]{4,}/gi;

/** One line, without characters that could hide something from whoever reads the list. */
export function oneLine(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/\p{Cf}/gu, '')
    .trim()
    .toWellFormed();
}

export function holdsSecret(text: string, secrets: Secrets): boolean {
  return holdsMask(secrets.mask(text)) || text.search(SPOKEN_SECRET) >= 0;
}

/** A mask would lead the model to write it into calls, so a plain gap takes its place. */
export function withoutSecrets(text: string, secrets: Secrets): string {
  return secrets
    .mask(oneLine(secrets.mask(text)))
    .replace(MASKS, '***')
    .replace(SPOKEN_SECRET, '$1***');
}

export function sentences(text: string): string[] {
  return text
    .split(/(?<=[.!?])\s+|(?<=[。！？])|\n/)
    .map(oneLine)
    .filter(Boolean);
}

/** A fact is not worth keeping without its secret, nor safe to keep without its end. */
export function isKeepable(text: string, secrets: Secrets): boolean {
  return text.length <= MAX_TEXT && !holdsSecret(text, secrets);
}
