import { errorText } from '../../conversation/messages.ts';
import { httpFetch } from '../../http-fetch.ts';
import { anySignal } from '../../signals.ts';
import type { Outcome } from '../../tools/outcome.ts';
import type { Pause } from '../../tools/tool.ts';
import { encodingOf, toText } from '../files/encoding.ts';
import { bytesOf } from './body.ts';

const SECONDS = 30;
const MAX_MB = 32;
/** To convert a page can take 40 times its size in memory. */
const MAX_CONVERTED_MB = 5;
const MAX_REDIRECTS = 10;
const HEADERS = {
  accept: 'text/markdown, text/html;q=0.9, */*;q=0.5',
  'accept-encoding': 'gzip',
  'user-agent': 'Belay',
};

/**
 * Follows redirects within the host. One to another host is the rest of the call, and asks anew.
 * `redirects` are those that have led here.
 */
export async function fetchPage(
  first: URL,
  redirects: number,
  stop: AbortSignal,
): Promise<Outcome | Pause> {
  const timeout = AbortSignal.timeout(SECONDS * 1000);
  try {
    return await follow(first, redirects, anySignal([stop, timeout]));
  } catch (error) {
    const cause = timeout.aborted ? `It took more than ${SECONDS} s.` : errorText(error);
    throw new Error(`Could not fetch ${first.href}. ${cause}`);
  }
}

async function follow(url: URL, redirects: number, signal: AbortSignal): Promise<Outcome | Pause> {
  const response = await httpFetch({ beginMs: 0, silenceMs: 0 })(url, { headers: HEADERS, signal });
  const { ok, status, headers, body } = response;
  const location = status >= 300 && status < 400 && headers.get('location');
  if (!location) {
    const text = await textOf(response, url, signal);
    return { success: ok, message: ok ? text : `[HTTP ${status}]\n${text}` };
  }
  await bytesOf(body, MAX_MB);
  if (redirects >= MAX_REDIRECTS) throw new Error(`It redirects more than ${MAX_REDIRECTS} times.`);
  const next = new URL(location, url);
  if (next.host === url.host) return follow(next, redirects + 1, signal);
  return { message: `[Redirected to ${next.href}]`, rest: { url: next, redirects: redirects + 1 } };
}

async function textOf({ headers, body }: Response, url: URL, signal: AbortSignal): Promise<string> {
  const isZipped = body && headers.get('content-encoding') === 'gzip';
  const plain = isZipped ? body.pipeThrough(new DecompressionStream('gzip')) : body;
  const bytes = await bytesOf(plain, MAX_MB);
  const [type = ''] = (headers.get('content-type') ?? 'binary data').toLowerCase().split(/[;,]/);
  const encoding = type === 'application/pdf' ? undefined : await encodingOf(bytes);
  if (!encoding) throw new Error(`It is ${type}, not text.`);
  const text = toText(bytes, encoding);
  if (!type.includes('html')) return text;
  if (bytes.length > MAX_CONVERTED_MB * 2 ** 20) {
    return `[Left as HTML, since it is larger than ${MAX_CONVERTED_MB} MB.]\n${text}`;
  }
  const { toMarkdown } = await import('./markdown.ts');
  return toMarkdown({ html: text, url: url.href }, signal);
}
