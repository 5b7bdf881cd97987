import { unescape } from 'node:querystring';

/** An encoded `..` is refused too, since some servers decode a path twice before they route it. */
export function pathSegment(value: string): string {
  if (value === '' || /(^|[/\\])\.\.?($|[/\\;])/.test(unescape(value))) {
    throw new Error(`${JSON.stringify(value)} cannot be part of a path.`);
  }
  return encodeURIComponent(value.toWellFormed());
}
