import { contentOf, send } from '../../../../engine/sources/openapi/call/send.ts';
import { parseExactJson } from '../../values.ts';

const MAX_MB = 20;

export interface JsonRequest {
  method: string;
  headers: Headers;
  body?: unknown;
  signal: AbortSignal;
}

/** `path` is added to the path that `base` has. */
export function urlOf(base: string, path: string): URL {
  const url = URL.parse(base);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Error('The url must start with https:// or http://.');
  }
  url.pathname = url.pathname.replace(/\/+$/, '') + path;
  return url;
}

/** `send` follows those that keep the origin and the method. */
function unfollowedRedirect({ status, headers }: Response, from: URL): string | undefined {
  const location = status >= 300 && status < 400 && headers.get('location');
  const to = location && URL.parse(location, from.href);
  return to ? to.origin + to.pathname : undefined;
}

function waitAdvice({ status, headers }: Response): string {
  if (status !== 429) return '';
  const untilReset = Number(headers.get('x-ratelimit-reset')) - Date.now() / 1000;
  const seconds = Number(headers.get('retry-after')) || Math.ceil(untilReset);
  return seconds > 0 ? ` Try again in ${seconds} s.` : '';
}

/** The reply, or undefined if it is empty. */
export async function requestJson(url: URL, request: JsonRequest): Promise<unknown> {
  const { method, headers, signal } = request;
  const json = JSON.stringify(request.body) as string | undefined;
  const payload = json ? { type: 'application/json', bytes: Buffer.from(json) } : undefined;
  if (!headers.has('accept')) headers.set('accept', 'application/json');

  const sending = { credentials: [], signal };
  const response = await send({ method, url, headers: [...headers], payload }, sending);
  const text = new TextDecoder().decode(await contentOf(response, MAX_MB));
  const answered = `The API answered ${response.status}`;
  const target = unfollowedRedirect(response, url);
  if (target) throw new Error(`${answered}, a redirect to ${target}, which was not followed.`);
  // A refusal may quote the credential in a form that would not be recognised.
  if (response.status === 401) throw new Error(`${answered}: it does not accept the credentials.`);
  if (!response.ok) {
    const quoted = text.replace(/\bBasic [\w+/=]{8,}/g, 'Basic …');
    throw new Error(`${answered}.${waitAdvice(response)} ${quoted}`.trim());
  }
  try {
    return text.trim() ? parseExactJson(text) : undefined;
  } catch {
    throw new Error(`${answered}, but not in JSON (${response.headers.get('content-type')}).`);
  }
}
