// Resources and prompts in a user's message: `@server:URI`, and `/server:prompt` at its start.
import type { Prompt } from '@modelcontextprotocol/client';
import { errorText } from '../../engine/conversation/messages.ts';
import type { Mention } from '../../engine/conversation/user-message.ts';
import { unlessAborted } from '../../engine/waiting.ts';
import type { Connection } from './connection.ts';
import { blockText, contentsText } from './content.ts';
import type { Offer } from './parts.ts';
import type { Server } from './server.ts';

const MAX_MENTIONS = 20;
/** Not inside a word or a path, as in an e-mail address. */
const AT = /(?<![\w./@+-])@/g;
const URI = /^[a-z][a-z\d+.-]*:[^\s`"<>，。；：！？、（）“”「」]+/i;
/** A value, in quotes or not, which `name=` may lead. */
const WORD = /(?:([^\s="'“]+)=)?(?:"([^"]*)"|'([^']*)'|“([^”]*)”|(\S+))/g;

/** The server whose name, with a colon, starts `text`. */
function serverAt(text: string, servers: Server[]): [Server, rest: string] | undefined {
  const server = servers.find(({ name }) => text.startsWith(`${name}:`));
  return server && [server, text.slice(server.name.length + 1)];
}

/** A listed URI may hold spaces, and a Chinese sentence may go on right after it. */
async function uriAt(text: string, connection: Connection): Promise<string> {
  const written = URI.exec(text)?.[0] ?? '';
  const closing = written.includes('(') ? /[.,;:!?']{1,5}$/ : /[.,;:!?')\]]{1,5}$/;
  const bare = written.replace(closing, '');
  const [listed] = (await connection.resources().catch(() => []))
    .map(({ uri }) => uri)
    .filter((uri) => text.startsWith(uri) && !/^[!-~]/.test(bare.slice(uri.length)))
    .sort((one, other) => other.length - one.length);
  return listed ?? bare;
}

async function resourceAt(server: Server, text: string, signal: AbortSignal): Promise<Mention> {
  const connection = await server.connection(signal);
  const uri = await unlessAborted(uriAt(text, connection), signal);
  const label = `@${server.name}:${uri}`;
  const { contents } = await connection.client
    .readResource({ uri }, connection.options(signal))
    .catch((error) => Promise.reject(new Error(`${label} cannot be read: ${errorText(error)}`)));
  return { label, text: contents.map((each) => contentsText(each)).join('\n') };
}

/**
 * By name, as in `city=Paris`, or in order. The last argument takes all the words that are left.
 */
function argumentsOf(
  { name: prompt, arguments: wanted = [] }: Prompt,
  text: string,
): Record<string, string> {
  const given = new Map<string, string>();
  const loose: string[] = [];
  for (const [whole, name, ...values] of text.matchAll(WORD)) {
    const value = values.find((each) => each !== undefined) ?? '';
    if (name && wanted.some((each) => each.name === name)) given.set(name, value);
    else loose.push(name ? whole : value);
  }
  const open = wanted.filter(({ name }) => !given.has(name));
  // A pasted text keeps its lines.
  if (wanted.length === 1 && given.size === 0 && loose.length > 1) {
    loose.splice(0, Infinity, text.trim());
  }
  for (const [index, { name, required }] of open.entries()) {
    const words = loose.splice(0, index === open.length - 1 ? Infinity : 1);
    if (words.length > 0) given.set(name, words.join(' '));
    else if (required) throw new Error(`The prompt ${prompt} needs "${name}".`);
  }
  return Object.fromEntries(given);
}

async function promptAt(server: Server, text: string, signal: AbortSignal): Promise<Mention> {
  const connection = await server.connection(signal);
  const prompts = await unlessAborted(connection.prompts(), signal);
  const [prompt] = prompts
    .filter(({ name }) => text.startsWith(name) && !/^\S/.test(text.slice(name.length)))
    .sort((one, other) => other.name.length - one.name.length);
  if (!prompt) {
    const names = prompts.map(({ name }) => name).join(', ') || 'none';
    throw new Error(`${server.name} has no prompt "${text.split(/\s/, 1)}". It has: ${names}.`);
  }
  const { name } = prompt;
  const request = { name, arguments: argumentsOf(prompt, text.slice(name.length)) };
  const { messages } = await connection.client.getPrompt(request, connection.options(signal));
  const texts = messages.map(
    ({ role, content }) => (role === 'user' ? '' : 'Assistant: ') + blockText(content),
  );
  return { label: `/${server.name}:${name}`, text: texts.join('\n\n') };
}

export async function expand(
  message: string,
  servers: Server[],
  signal: AbortSignal,
): Promise<Mention[]> {
  const start = message.trimStart();
  const command = start.startsWith('/') ? serverAt(start.slice(1), servers) : undefined;
  const named = [...message.matchAll(AT)]
    .map(({ index }) => serverAt(message.slice(index + 1, index + 2000), servers))
    .filter((found) => found !== undefined)
    .filter(([, rest]) => URI.test(rest));
  if (named.length > MAX_MENTIONS) {
    throw new Error(`A message can name ${MAX_MENTIONS} resources at most.`);
  }
  const mentions = await Promise.all([
    ...(command ? [promptAt(...command, signal)] : []),
    ...named.map((found) => resourceAt(...found, signal)),
  ]);
  return [...new Map(mentions.map((mention) => [mention.label, mention])).values()];
}

/** A server that fails to list leaves the others' offers alone. */
async function offersOf(
  servers: Server[],
  list: (connection: Connection, server: string) => Promise<Offer[]>,
): Promise<Offer[]> {
  const lists = servers.map(({ current, name }) =>
    current ? list(current, name).catch(() => []) : [],
  );
  return (await Promise.all(lists)).flat();
}

export function resourcesOf(servers: Server[]): Promise<Offer[]> {
  return offersOf(servers, async (connection, server) =>
    (await connection.resources()).map(({ uri, name, title, description }) => ({
      text: `@${server}:${uri}`,
      title: title ?? name,
      description,
    })),
  );
}

export function promptsOf(servers: Server[]): Promise<Offer[]> {
  return offersOf(servers, async (connection, server) =>
    (await connection.prompts()).map(({ name, title, description, arguments: wanted }) => ({
      text: `/${server}:${name}`,
      title: title ?? name,
      description,
      arguments: wanted,
    })),
  );
}
