// One exchange with an API. Credentials are added here, and only for their own origin.
import { httpFetch } from '../../../http-fetch.ts';
import { bytesOf } from '../../web/body.ts';
import { type Credential, webUrl } from '../access.ts';
import type { Payload } from './body.ts';
import type { Pair } from './styles.ts';

const MAX_REDIRECTS = 5;

export interface Request {
  method: string;
  url: URL;
  headers?: Pair[];
  cookies?: Pair[];
  payload?: Payload;
}

export interface Sending {
  /** For the origin of the request. */
  credentials: Credential[];
  signal: AbortSignal;
  /** Follows a redirect to another origin too, without the credentials. */
  mayLeave?: boolean;
}

function sendOnce(
  request: Request,
  credentials: Credential[],
  signal: AbortSignal,
): Promise<Response> {
  const { method, payload } = request;
  const url = new URL(request.url);
  const headers = new Headers({ accept: 'application/json, */*;q=0.8', 'user-agent': 'Belay' });
  const cookies = [...(request.cookies ?? [])];
  if (payload) headers.set('content-type', payload.type);
  for (const [name, value] of request.headers ?? []) headers.set(name, value);
  for (const { name, in: place, value } of credentials) {
    if (place === 'header') headers.set(name, value);
    else if (place === 'cookie') cookies.push([name, value]);
    else if (!url.searchParams.has(name, value)) {
      // `searchParams.append` would encode the rest of the query anew.
      const pair = [name, value].map(encodeURIComponent).join('=');
      url.search += url.search ? `&${pair}` : pair;
    }
  }
  if (cookies.length > 0) headers.set('cookie', cookies.map((pair) => pair.join('=')).join('; '));
  // Node gives the body of a GET or a DELETE no length by itself.
  if (payload) headers.set('content-length', String(payload.bytes.length));
  signal.throwIfAborted();
  return httpFetch({ beginMs: 0, silenceMs: 0 })(url, {
    method,
    headers,
    body: payload?.bytes,
    signal,
  });
}

/** A redirect that would change the method is not followed: the call has then been carried out. */
export async function send(request: Request, sending: Sending, redirects = 0): Promise<Response> {
  const { credentials, signal, mayLeave } = sending;
  const response = await sendOnce(request, credentials, signal);
  const { status, headers } = response;
  const location = status >= 300 && status < 400 && headers.get('location');
  const url = location && webUrl(location, request.url);
  const keepsMethod = status >= 307 || ['GET', 'HEAD'].includes(request.method);
  if (!url || !keepsMethod || redirects === MAX_REDIRECTS) return response;
  const stays = url.origin === request.url.origin;
  if (!stays && !mayLeave) return response;
  await bytesOf(response.body, 1);
  return send(
    { ...request, url },
    { ...sending, credentials: stays ? credentials : [] },
    redirects + 1,
  );
}

export function contentOf({ headers, body }: Response, maxMb: number): Promise<Buffer> {
  const isZipped = body instanceof ReadableStream && headers.get('content-encoding') === 'gzip';
  return bytesOf(isZipped ? body.pipeThrough(new DecompressionStream('gzip')) : body, maxMb);
}
