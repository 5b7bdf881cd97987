import { bytesOf } from '../../../../engine/sources/web/body.ts';
import { parseExactJson } from '../../values.ts';

const MAX_MB = 20;
const MOST_REDIRECTS = 5;

export interface JsonRequest {
  method: string;
  headers: Headers;
  body?: unknown;
  signal: AbortSignal;
}

/** `path` is added to the path that `base` has. */
export function urlOf(base: string, path: string): URL {
  const url = URL.parse(base);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Error('The url must start with https:// or http://.');
  url.pathname = url.pathname.replace(/\/+$/, '') + path;
  return url;
}

/** `fetch` would carry a header such as X-Api-Key to whichever host a redirect names. */
async function fetchWithinOrigin(url: URL, init: RequestInit, redirects = 0): Promise<Response> {
  const response = await fetch(url, { ...init, redirect: 'manual' });
  const location = response.headers.get('location');
  if (!location || response.status < 300 || response.status > 399) return response;
  await response.body?.cancel();
  const next = new URL(location, url);
  const keepsMethod = init.method === 'GET' || response.status >= 307;
  if (next.origin !== url.origin || !keepsMethod || redirects === MOST_REDIRECTS) {
    const target = next.origin + next.pathname;
    throw new Error(
      `The API answered ${response.status}, a redirect to ${target}, which was not followed.`,
    );
  }
  return fetchWithinOrigin(next, init, redirects + 1);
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
  const body = JSON.stringify(request.body) as string | undefined;
  if (!headers.has('accept')) headers.set('accept', 'application/json');
  if (body && !headers.has('content-type')) headers.set('content-type', 'application/json');

  const response = await fetchWithinOrigin(url, { method, headers, body, signal });
  const text = new TextDecoder().decode(await bytesOf(response.body, MAX_MB));
  const answered = `The API answered ${response.status}`;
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
