// What `run` returns, as text for the model.
import { isUtf8 } from 'node:buffer';
import { isObject } from '../../../is-object.ts';
import { messageOf } from './fault.ts';

const MAX_CHARACTERS = 32_000_000;

interface Result {
  success: boolean;
  message: string;
}

/** JSON would lose these, or refuse them. */
function plain(value: unknown): unknown {
  if (typeof value === 'bigint') return String(value);
  if (value instanceof Error) return messageOf(value);
  if (value instanceof Map) return Object.fromEntries(value);
  return value instanceof Set ? [...value] : value;
}

function toJson(root: unknown): string {
  const ancestors: { given: unknown; written: unknown }[] = [];
  function replace(this: unknown, _key: string, given: unknown): unknown {
    const written = plain(given);
    if (typeof written !== 'object' || written === null) return written;
    while (ancestors.length > 0 && ancestors.at(-1)?.written !== this) ancestors.pop();
    if (ancestors.some((each) => each.given === given)) return '[Circular]';
    ancestors.push({ given, written });
    return written;
  }
  return JSON.stringify(root, replace) ?? '';
}

function bytesAsText(bytes: Uint8Array): string {
  return isUtf8(bytes) ? new TextDecoder().decode(bytes) : `[${bytes.length} bytes, not text]`;
}

/** As JSON, a reply of `fetch` would be `{}`. Merely to name `Response` loads all of that. */
async function withBodyRead(value: unknown): Promise<unknown> {
  if (Object.prototype.toString.call(value) !== '[object Response]') return value;
  const response = value as Response;
  const data = new Uint8Array(await response.arrayBuffer());
  return { success: response.ok, message: `HTTP ${response.status}`, data };
}

function textOf(value: unknown): string {
  if (value instanceof Error) return messageOf(value);
  if (value instanceof Uint8Array) return bytesAsText(value);
  return typeof value === 'string' ? value : toJson(value);
}

/** A count or a list under `error` is data, and so is an empty one. */
function isFailure({ success, error }: Record<string, unknown>): boolean {
  if (typeof success === 'boolean') return !success;
  return isObject(error) || (typeof error === 'string' && error !== '');
}

function unwrapped(value: unknown): Result {
  if (value instanceof Error) return { success: false, message: messageOf(value) };
  if (!isObject(value) || !(isFailure(value) || value.success === true)) {
    return { success: true, message: value === undefined ? 'Done.' : textOf(value) };
  }
  const success = !isFailure(value);
  const { success: _, error, message, data, ...rest } = value;
  const parts = [
    error || undefined,
    message,
    data,
    Object.keys(rest).length > 0 ? rest : undefined,
  ];
  const text = parts.map(textOf).filter(Boolean).join('\n');
  return { success, message: text || (success ? 'Done.' : 'It failed, and gave no reason.') };
}

export async function resultOf(value: unknown): Promise<Result> {
  const { success, message } = unwrapped(await withBodyRead(value));
  if (message.length <= MAX_CHARACTERS) return { success, message: message.toWellFormed() };
  const size = `${message.length} characters, and the limit is ${MAX_CHARACTERS}`;
  return { success: false, message: `It ran to its end, but its result has ${size}.` };
}
