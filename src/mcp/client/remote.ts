// Connects to a server over Streamable HTTP or the older SSE.
import { setMaxListeners } from 'node:events';
import {
  type FetchLike,
  SSEClientTransport,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import type { ServerEntry } from '../../engine/config/server-schema.ts';
import { httpFetch } from '../../engine/http-fetch.ts';
import { SetupError } from '../../engine/programs/setup-error.ts';
import { bytesOf } from '../../engine/sources/web/body.ts';
import { LONGEST_TIMER_MS } from '../../engine/waiting.ts';
import { Connection, type Events } from './connection.ts';
import { explain, needsSignIn, statusOf } from './faults.ts';
import { MAX_MESSAGE_MB, withLimit } from './limit.ts';
import { Account } from './oauth.ts';
import type { Parts } from './parts.ts';

const send = httpFetch({ beginMs: LONGEST_TIMER_MS, silenceMs: LONGEST_TIMER_MS });

function urlOf({ url = '' }: ServerEntry): URL {
  const parsed = URL.parse(url);
  if (parsed && /^https?:$/.test(parsed.protocol)) return parsed;
  throw new SetupError('Its "url" must start with http:// or https://.');
}

function headersOf({ headers = {} }: ServerEntry): Headers {
  const all = new Headers({ 'user-agent': 'belay' });
  for (const [name, value] of Object.entries(headers)) {
    try {
      all.set(name, value);
    } catch {
      throw new SetupError(`Its header "${name}" has characters that no header can have.`);
    }
  }
  return all;
}

/** Goes through the host's proxy. The entry's headers go to the server, and not to its sign-in. */
function fetchFor(entry: ServerEntry): FetchLike {
  const { origin } = urlOf(entry);
  const [own, usual] = [headersOf(entry), headersOf({})];
  return async (url, init = {}) => {
    const headers = new Headers(new URL(url).origin === origin ? own : usual);
    new Headers(init.headers).forEach((value, name) => headers.set(name, value));
    // Else Node warns of more than ten requests at once on the transport's signal.
    if (init.signal) setMaxListeners(0, init.signal);
    const response = await send(url, { ...init, headers, body: init.body?.toString() });
    // The SDK leaves some refusals unread, whose socket would keep the command line from ending.
    const { ok, body } = response;
    return new Response(ok || !body ? body : await bytesOf(body, MAX_MESSAGE_MB), response);
  };
}

/** Undefined where the entry brings its own authorization. */
export function accountFor(entry: ServerEntry, parts: Parts): Account | undefined {
  if (headersOf(entry).has('authorization')) return undefined;
  return new Account(urlOf(entry), entry.oauth ?? {}, fetchFor(entry), parts);
}

export async function connectRemote(
  entry: ServerEntry,
  account: Account | undefined,
  events: Events,
): Promise<Connection> {
  const url = urlOf(entry);
  const fetch = withLimit(account?.fetch ?? fetchFor(entry), events.lost);
  const options = { fetch, authProvider: account };
  const overHttp = (mode: 'legacy' | 'auto'): Promise<Connection> =>
    Connection.open(new StreamableHTTPClientTransport(url, options), mode, entry, events);
  const overSse = (): Promise<Connection> =>
    Connection.open(new SSEClientTransport(url, options), 'legacy', entry, events);

  function fallBack(error: unknown): Promise<Connection> {
    const status = statusOf(error) ?? 0;
    // Some old servers stumble over the question of which revision they speak.
    if (status >= 500) return overHttp('legacy');
    if (![400, 404, 405].includes(status)) throw error;
    return overSse().catch((second) => Promise.reject(needsSignIn(second) ? second : error));
  }

  try {
    return await (entry.type === 'sse' ? overSse() : overHttp('auto').catch(fallBack));
  } catch (error) {
    if (account || !needsSignIn(error)) throw explain(error);
    throw new SetupError('It did not accept the "Authorization" header of its entry.');
  }
}
