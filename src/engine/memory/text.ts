// What may be kept as a memory's text.
import { MASKS } from '../safety/secrets/masks.ts';
import { holdsMask, type Secrets } from '../safety/secrets/secrets.ts';

export const MAX_TEXT = 600;

/** One line, without characters that could hide something from whoever reads the list. */
export function oneLine(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/\p{Cf}/gu, '')
    .trim()
    .toWellFormed();
}

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;
}

export function holdsSecret(text: string, secrets: Secrets): boolean {
  return holdsMask(secrets.mask(text));
}

/** A mask would lead the model to write it into calls, so a plain gap takes its place. */
export function withoutSecrets(text: string, secrets: Secrets): string {
  return secrets.mask(oneLine(secrets.mask(text))).replace(MASKS, '***');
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
