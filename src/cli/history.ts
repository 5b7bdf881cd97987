import { parseArgs } from 'node:util';
import type { Belay } from '../belay.ts';
import type { Conversations } from '../engine/agent/conversations.ts';
import { visible } from '../engine/conversation/visible.ts';
import type { Hit } from '../engine/history/search.ts';
import type { MemoryBook } from '../engine/memory/types.ts';
import type { ListEntry } from '../engine/store/listing.ts';
import { EXIT, UsageError } from './exit.ts';
import { withBelay } from './host.ts';
import { localTime } from './local-time.ts';
import { confirm, hasTerminal } from './terminal.ts';

const OPTIONS = {
  all: { type: 'boolean' },
  forget: { type: 'boolean' },
  json: { type: 'boolean' },
  limit: { type: 'string', default: '50' },
} as const;

const MAX_LIMIT = 1_000_000;
const MAX_QUOTED = 10;

interface Request {
  conversations: Conversations;
  memories: Belay['memories'];
  words: string[];
  all?: boolean;
  forget?: boolean;
  json?: boolean;
  limit: number;
}

type Entry = ListEntry & Partial<Hit>;

function toJson({ id, title, updatedAt, workspace, snippet }: Entry): string {
  return JSON.stringify({ id, title, updatedAt: new Date(updatedAt), workspace, snippet });
}

function toText({ id, title, updatedAt, workspace, snippet }: Entry, all?: boolean): string {
  const time = localTime(updatedAt);
  const head = `${id}  ${time}  ${title}${all && workspace ? `  (${workspace})` : ''}`;
  return visible(snippet ? `${head}\n    ${snippet.before}${snippet.match}${snippet.after}` : head);
}

function print(entries: Entry[], { all, json }: Request): void {
  const lines = entries.map((entry) => `${json ? toJson(entry) : toText(entry, all)}\n`);
  process.stdout.write(lines.join(''));
  if (entries.length > 0 || json) return;
  console.error(all ? 'None found.' : 'None found in this folder. --all looks in every folder.');
}

/** Checks them all before anything is done to any. */
async function namedIds({ conversations, words }: Request): Promise<[string, ...string[]]> {
  const [first, ...others] = words;
  if (!first) throw new UsageError('Name a conversation by its id.');
  for (const id of words) {
    if (!(await conversations.get(id))) throw new UsageError(`There is no conversation ${id}.`);
  }
  return [first, ...others];
}

async function oneId(request: Request): Promise<string> {
  if (request.words.length > 1) throw new UsageError('Name one conversation only.');
  return (await namedIds(request))[0];
}

async function list(request: Request): Promise<void> {
  const { conversations, words, all, limit } = request;
  if (words.length > 0) throw new UsageError('To look for words, use belay history search.');
  print(await conversations.list({ all, limit }), request);
}

async function search(request: Request): Promise<void> {
  const { conversations, words, all, limit } = request;
  if (!words.join('').trim()) throw new UsageError('Give the words to search for.');
  print(await (await conversations.history()).search(words.join(' '), { all, limit }), request);
}

async function versions(request: Request): Promise<void> {
  print(await (await request.conversations.history()).versions(await oneId(request)), request);
}

async function exportOne(request: Request): Promise<void> {
  if (request.json) throw new UsageError('An export is Markdown, and takes no --json.');
  const markdown = await (await request.conversations.history()).markdown(await oneId(request));
  process.stdout.write(process.stdout.isTTY ? visible(markdown) : markdown);
}

async function offerToForget(book: MemoryBook, ids: string[]): Promise<boolean> {
  const lists = await Promise.all(ids.map((id) => book.list({ all: true, conversation: id })));
  const taught = [...new Set(lists.flat().map(({ id, text }) => `  ${id}  ${text}`))];
  if (taught.length === 0) return false;
  const rest = taught.splice(MAX_QUOTED).length;
  if (rest > 0) taught.push(`  and ${rest} more`);
  console.error(visible(['Belay has learned from it:', ...taught].join('\n')));
  if (hasTerminal()) return confirm('Forget that too?');
  console.error('That is kept, since --forget was not given. See: belay memory');
  return false;
}

async function remove(request: Request): Promise<void> {
  const ids = await namedIds(request);
  const book = await request.memories.book();
  const forgets = request.forget || (await offerToForget(book, ids));
  for (const id of ids) {
    if (forgets) await book.forgetTaughtBy(id);
    await request.conversations.delete(id, { versions: true });
  }
}

const ACTIONS = new Map([
  ['list', list],
  ['search', search],
  ['versions', versions],
  ['export', exportOne],
  ['delete', remove],
]);

export async function history(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [name = 'list', ...words] = positionals;
  const action = ACTIONS.get(name);
  if (!action) {
    throw new UsageError(`After "history" comes one of ${[...ACTIONS.keys()].join(', ')}.`);
  }
  const limit = Number(values.limit);
  if (!Number.isInteger(limit) || limit < 1 || limit > MAX_LIMIT) {
    throw new UsageError(`--limit must be a whole number from 1 to ${MAX_LIMIT}.`);
  }
  return withBelay({}, async ({ conversations, memories }) => {
    await action({ ...values, conversations, memories, words, limit });
    return EXIT.finished;
  });
}
