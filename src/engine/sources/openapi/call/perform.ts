// Sends a call, and words its reply for the model.
import { errorText } from '../../../conversation/messages.ts';
import { anySignal } from '../../../signals.ts';
import { failed, type Outcome } from '../../../tools/outcome.ts';
import { encodingOf, toText } from '../../files/encoding.ts';
import { contentOf, type Request, send, type Sending } from './send.ts';

const MAX_MB = 20;
const BINARY = /^(?:image\/(?!svg)|audio\/|video\/|font\/|application\/(?:pdf|g?zip))/i;
/** Those that say where a new thing is, how to get the next page, or when to try again. */
const TELLING = /^(?:location|link|etag|retry-after|content-range)$|total|count|next|cursor|pagina/;
const OF_HEAD = /^(?:content-(?:type|length)|last-modified)$|digest/;

/**
 * An escape costs tokens, above all in Chinese, and would hide an echoed credential from its mask.
 */
function unescaped(json: string): string {
  return json.replace(/\\(?:u([\da-f]{4})|[\\/])/gi, (escape, hex?: string) => {
    const character = hex ? String.fromCharCode(parseInt(hex, 16)) : escape.slice(1);
    return /["\\\p{C}\u2028\u2029]/u.test(character) ? escape : character;
  });
}

async function bodyText(response: Response): Promise<string> {
  const bytes = await contentOf(response, MAX_MB);
  const type = response.headers.get('content-type') ?? 'binary data';
  const encoding = BINARY.test(type) ? undefined : await encodingOf(bytes);
  if (!encoding) return `[${bytes.length} bytes of ${type}, which is not text]`;
  const text = toText(bytes, encoding);
  return /json/i.test(type) ? unescaped(text) : text;
}

function headOf({ status, headers }: Response, { method }: Request): string {
  const shown = [...headers].filter(
    ([name]) => TELLING.test(name) || (method === 'HEAD' && OF_HEAD.test(name)),
  );
  const isRedirect = status >= 300 && status < 400 && headers.has('location');
  const first = `HTTP ${status}${isRedirect ? ', a redirect that was not followed' : ''}`;
  return [first, ...shown.map((pair) => pair.join(': '))].join('\n');
}

function wasNotSent(error: unknown): boolean {
  const { syscall } = error as NodeJS.ErrnoException;
  return error instanceof AggregateError || syscall === 'connect' || syscall === 'getaddrinfo';
}

export async function perform(
  request: Request,
  { credentials, signal: stop, seconds }: Sending & { seconds: number },
): Promise<Outcome> {
  const timeout = AbortSignal.timeout(Math.ceil(seconds * 1000));
  const why = (error: unknown): string => {
    stop.throwIfAborted();
    return timeout.aborted ? `It timed out after ${seconds} s.` : errorText(error);
  };
  let response: Response;
  try {
    response = await send(request, { credentials, signal: anySignal([stop, timeout]) });
  } catch (error) {
    const mayHaveActed = request.method !== 'GET' && !wasNotSent(error);
    const doubt = mayHaveActed ? '\nIt may have been carried out. Check before you repeat it.' : '';
    return failed(`No answer from ${request.url.origin}. ${why(error)}${doubt}`);
  }

  const head = headOf(response, request);
  // "See other" is how a form says that it has been dealt with.
  const success = response.ok || (response.status === 303 && request.method !== 'GET');
  if (request.method === 'HEAD') {
    await response.arrayBuffer();
    return { success, message: head };
  }
  try {
    return { success, message: `${head}\n\n${await bodyText(response)}`.trimEnd() };
  } catch (error) {
    // A write has been done even if its reply is lost, and must not be tried again.
    return {
      success: success && request.method !== 'GET',
      message: `${head}\n\n[Not read. ${why(error)}]`,
    };
  }
}
