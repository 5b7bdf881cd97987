import { languageTag, t } from './language.ts';

/** Such as 12,345. */
export function formatNumber(number: number): string {
  return number.toLocaleString(languageTag());
}

/** Such as 12.3K, or 1.2万. */
export function formatCount(count: number): string {
  return count.toLocaleString(languageTag(), { notation: 'compact', maximumFractionDigits: 1 });
}

/** Such as 42%. */
export function formatShare(share: number): string {
  return share.toLocaleString(languageTag(), { style: 'percent' });
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return t('{0} ms', Math.round(ms));
  if (ms < 10_000) return t('{0} s', formatNumber(Math.round(ms / 100) / 10));
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return t('{0} s', seconds);
  return t('{0} min {1} s', Math.floor(seconds / 60), seconds % 60);
}

/** Such as 2:30 PM. */
export function formatTime(time: number): string {
  return new Date(time).toLocaleTimeString(languageTag(), { timeStyle: 'short' });
}

export function formatAge(time: number, now: number): string {
  const minutes = Math.floor((now - time) / 60_000);
  const hours = Math.floor(minutes / 60);
  const days = Math.floor(hours / 24);
  if (minutes < 1) return t('now');
  if (hours < 1) return t('{0} min', minutes);
  if (days < 1) return t('{0} h', hours);
  return days < 30 ? t('{0} d', days) : new Date(time).toLocaleDateString(languageTag());
}

/** The first half of a character such as an emoji. */
const CUT_IN_HALF = /[\uD800-\uDBFF]$/;

export function clip(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).replace(CUT_IN_HALF, '')}…` : text;
}
