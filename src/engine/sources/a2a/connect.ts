// The client of one remote agent. Nothing is sent to any origin but the configured one.
import {
  A2A_PROTOCOL_VERSION,
  A2A_VERSION_HEADER,
  AGENT_CARD_PATH,
  AgentCard,
  type AgentInterface,
} from '@a2a-js/sdk';
import {
  type Client,
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client';
import { isObject } from '../../is-object.ts';
import type { Credential } from '../openapi/access.ts';
import { send } from '../openapi/call/send.ts';
import { bounded } from '../web/body.ts';

const MAX_CARD_MB = 1;
const MAX_REPLY_MB = 32;
const BINDING = /^(?:JSONRPC|HTTP\+JSON)$/i;
/** Many agents still speak 0.3. */
const legacyCompat = { enabled: true };

export interface Address {
  url: URL;
  credentials: Credential[];
}

export interface Connection {
  client: Client;
  card: AgentCard;
  /** Where messages go. */
  url: URL;
}

function refusalOf({ status, headers }: Response): string | undefined {
  if (status === 401) return 'It does not take the credentials (HTTP 401). Check its "auth".';
  if (status < 300 || status >= 400) return undefined;
  return `It redirects to ${headers.get('location')}, which Belay does not follow.`;
}

function fetchOf({ url: { origin }, credentials }: Address, maxMb: number): typeof fetch {
  return async (target, { method = 'GET', headers, body, signal } = {}) => {
    const url = new URL(String(target));
    if (url.origin !== origin) throw new Error(`${url.origin} is not the configured ${origin}.`);
    const payload = body ? { type: 'application/json', bytes: Buffer.from(`${body}`) } : undefined;
    const response = await send(
      { method, url, headers: [...new Headers(headers)], payload },
      { credentials, signal: signal ?? new AbortController().signal },
    );
    const content = response.body && ReadableStream.from(bounded(response.body, maxMb));
    const reply = new Response(content, response);
    const refusal = refusalOf(response);
    if (!refusal) return reply;
    await reply.arrayBuffer();
    throw new Error(refusal);
  };
}

/** A card lies below the agent's path, or at the root of its site. */
function cardUrlsOf(url: URL): string[] {
  if (url.pathname.endsWith('.json')) return [url.href];
  const paths = [url.pathname.replace(/\/$/, ''), ''];
  return [...new Set(paths)].map((path) => `${url.origin}${path}/${AGENT_CARD_PATH}`);
}

async function fetchCard(address: Address, signal: AbortSignal): Promise<unknown> {
  const headers = { [A2A_VERSION_HEADER]: A2A_PROTOCOL_VERSION };
  const failures: string[] = [];
  for (const url of cardUrlsOf(address.url)) {
    const response = await fetchOf(address, MAX_CARD_MB)(url, { headers, signal });
    const text = await response.text();
    const card: unknown = response.ok && /^\s*\{/.test(text) && JSON.parse(text);
    if (isObject(card)) return card;
    failures.push(`${url} (HTTP ${response.status})`);
  }
  throw new Error(`There is no agent card at ${failures.join(' or ')}.`);
}

function endpointOf({ supportedInterfaces }: AgentCard, origin: string): AgentInterface {
  const usable = supportedInterfaces.filter(({ protocolBinding }) => BINDING.test(protocolBinding));
  if (!usable[0]) throw new Error('Its card names no endpoint for JSON-RPC or HTTP+JSON.');
  const own = usable.filter(({ url }) => URL.parse(url)?.origin === origin);
  const endpoint = own.find((each) => each.protocolVersion === A2A_PROTOCOL_VERSION) ?? own[0];
  if (endpoint) return endpoint;
  throw new Error(`Its card names ${usable[0].url}, and Belay sends only to ${origin}.`);
}

export async function connect(address: Address, signal: AbortSignal): Promise<Connection> {
  const cardResolver = new DefaultAgentCardResolver({ legacyCompat });
  // Of what a card may hold, the SDK checks nothing until it is parsed.
  const card = AgentCard.fromJSON(
    cardResolver.normalizeAgentCard(await fetchCard(address, signal)),
  );
  const endpoint = endpointOf(card, address.url.origin);
  const options = { fetchImpl: fetchOf(address, MAX_REPLY_MB), legacyCompat };
  const transports = [new JsonRpcTransportFactory(options), new RestTransportFactory(options)];
  const factory = new ClientFactory({ transports });
  const client = await factory.createFromAgentCard({ ...card, supportedInterfaces: [endpoint] });
  return { card, client, url: new URL(endpoint.url) };
}
