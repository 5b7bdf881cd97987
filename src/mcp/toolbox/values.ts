// Values as JSON can carry them without loss.
import { isObject } from '../../engine/is-object.ts';

/** A number where that is exact, else its digits as text. */
export function exactInteger(digits: string | bigint): number | string {
  const number = Number(digits);
  return Number.isSafeInteger(number) ? number : String(digits);
}

function keepDigits(_key: string, value: unknown, context?: { source?: string }): unknown {
  if (typeof value !== 'number' || !context?.source) return value;
  const { source } = context;
  if (/^-?\d+$/.test(source)) return exactInteger(source);
  // No double needs more than 17 digits.
  const digits = source.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '');
  return digits.length > 17 ? source : value;
}

/** Like `JSON.parse`, but a number too long for a double is kept as text. */
export function parseExactJson(text: string): unknown {
  // A reviver is several times slower, and few texts need it.
  return JSON.parse(text, /[\d.]{16}/.test(text) ? keepDigits : undefined);
}

export function toJson(value: unknown): unknown {
  if (typeof value === 'bigint') return exactInteger(value);
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  if (value instanceof Uint8Array) return `0x${Buffer.from(value).toString('hex')}`;
  if (Array.isArray(value)) return value.map(toJson);
  if (!isObject(value)) return value ?? null;
  if (typeof value.toJSON === 'function') return value.toJSON();
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, toJson(each)]));
}

/** The value at a dotted path. A path through a list gives a list. */
export function valueAt(value: unknown, path: string): unknown {
  if (Array.isArray(value)) return value.map((each) => valueAt(each, path));
  if (!isObject(value)) return undefined;
  if (Object.hasOwn(value, path)) return value[path];
  const [first = '', ...rest] = path.split('.');
  return Object.hasOwn(value, first) ? valueAt(value[first], rest.join('.')) : undefined;
}
