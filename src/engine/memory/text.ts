// What may be kept as a memory's text.
import { MASKS } from '../safety/secrets/masks.ts';
import { holdsMask } from '../safety/secrets/masks.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import { oneOf } from './phrases.ts';

export const MAX_TEXT = 600;

const SECRET = oneOf('password, passphrase, passcode, pin, secret, token, api key');
const IS = oneOf('is, is now, is still, was, changed to, set to, reset to');
const NO_VALUE = oneOf(`
in, at, on, under, not, the, a, an, now, only, still
kept, set, sent, read, valid, invalid, wrong, missing`);
const WHOSE = String.raw`(?: (?:for|of|to|on) (?:\S+ ){0,2}\S+)?`;
/**
 * Masking knows `password=x`, but "remember" invites "the password is x". Not "is in the vault".
 */
const SPOKEN_SECRET = new RegExp(
  `(${SECRET}${WHOSE}(?: was| has| has been| is)? ${IS} +|(?:密码|口令|密钥|令牌)[是为] *)` +
    String.raw`(?!${NO_VALUE}|[a-z]+ed\b|\*\*\*)[!-~]{4,}`,
  'gi',
);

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
    .split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs)\.)\s+|(?<=[。！？])|\n/)
    .map(oneLine)
    .filter(Boolean);
}

/** A fact is not worth keeping without its secret, nor safe to keep without its end. */
export function isKeepable(text: string, secrets: Secrets): boolean {
  return text.length <= MAX_TEXT && !holdsSecret(text, secrets);
}
