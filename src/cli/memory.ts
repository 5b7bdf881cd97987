import { parseArgs } from 'node:util';
import type { MemoryScope } from '../engine/conversation/memories.ts';
import { visible } from '../engine/conversation/visible.ts';
import { findMemories } from '../engine/memory/find.ts';
import { MAX_TEXT } from '../engine/memory/text.ts';
import type { Memory, MemoryBook, SkillDraft } from '../engine/memory/types.ts';
import { EXIT, UsageError } from './exit.ts';
import { withBelay } from './host.ts';
import { localTime } from './local-time.ts';
import { confirm, hasTerminal } from './terminal.ts';

const OPTIONS = { all: { type: 'boolean' }, json: { type: 'boolean' } } as const;
const SOURCES = { user: 'stated by you', model: 'noted by the model', belay: 'observed by Belay' };

interface Request {
  book: MemoryBook;
  words: string[];
  all?: boolean;
  json?: boolean;
}

/** Without an exit code, it has finished. */
type Action = (request: Request) => Promise<number | void>;

function scopeText(scope: MemoryScope): string {
  if (scope.kind === 'user') return 'everywhere';
  return scope.kind === 'host' ? `on ${scope.host}` : `in ${scope.folder}`;
}

function toText({ id, kind, scope, text, at, source, record }: Memory): string {
  const { by, conversation } = source;
  const about = [
    `${kind} ${scopeText(scope)}`,
    record && `worked ${record.worked} of ${record.worked + record.failed} times`,
    `seen ${localTime(at)}`,
  ];
  const from = conversation
    ? `"${conversation.title}" (${conversation.id})`
    : 'a deleted conversation';
  return `${id}  ${text}\n    ${about.filter(Boolean).join(', ')}\n    ${SOURCES[by]} in ${from}`;
}

const escapeUnit = (unit: string): string =>
  `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** `JSON.stringify` lets through some of what a terminal acts on. */
function toJson(value: object): string {
  return JSON.stringify(value).replace(/[^ -~]/gu, (character) =>
    visible(character) === character ? character : character.split('').map(escapeUnit).join(''),
  );
}

function printLines(lines: string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(''));
}

function print(memories: Memory[], { all, json }: Request): void {
  if (json) return printLines(memories.map((each) => toJson({ ...each, at: new Date(each.at) })));
  printLines(memories.map(toText).map(visible));
  if (memories.length > 0) return;
  console.error(all ? 'None found.' : 'None found for this folder. --all looks in every folder.');
}

async function list(request: Request): Promise<void> {
  const { book, words, all, json } = request;
  if (words.length > 0) throw new UsageError('To look for words, use belay memory search.');
  print(await book.list({ all }), request);
  if (!json && (await book.drafts()).length > 0) {
    console.error('A drafted skill waits for your answer. See: belay memory drafts');
  }
}

async function search(request: Request): Promise<void> {
  const { book, words, all } = request;
  if (!words.join('').trim()) throw new UsageError('Give the words to search for.');
  print(findMemories(await book.list({ all }), words.join(' ')), request);
}

async function edit({ book, words: [id, ...words] }: Request): Promise<void> {
  const text = words.join(' ');
  if (!id || !text.trim()) throw new UsageError('Name a memory by its id, and give its new text.');
  if (text.length > MAX_TEXT) throw new UsageError(`A memory has at most ${MAX_TEXT} characters.`);
  if (!(await book.edit(id, text))) throw new UsageError(`There is no memory ${id}.`);
}

async function forgetAll({ book, words }: Request): Promise<number | void> {
  if (words.length > 0) throw new UsageError('Give either ids or --all.');
  const ids = (await book.list({ all: true })).map(({ id }) => id);
  // In a script, running this command is the user's word.
  const asks = ids.length > 0 && hasTerminal();
  if (asks && !(await confirm(`Forget the memories of every folder, ${ids.length} in all?`))) {
    return EXIT.short;
  }
  console.log(`Forgotten: ${await book.forget(ids)}`);
}

async function forget(request: Request): Promise<number | void> {
  const { book, words: ids, all } = request;
  if (all) return forgetAll(request);
  if (ids.length === 0) throw new UsageError('Name a memory by its id, or give --all.');
  const known = new Set((await book.list({ all: true })).map(({ id }) => id));
  const unknown = ids.find((id) => !known.has(id));
  if (unknown !== undefined) throw new UsageError(`There is no memory ${unknown}.`);
  console.log(`Forgotten: ${await book.forget(ids)}`);
}

async function drafts({ book, json }: Request): Promise<void> {
  const all = await book.drafts();
  if (json) return printLines(all.map(toJson));
  printLines(all.map(({ id, name, path }) => visible(`${id}  ${name}  ${path}`)));
  if (all.length === 0) console.error('No drafted skill waits in this folder.');
}

async function namedDraft({ book, words }: Request): Promise<SkillDraft> {
  if (words.length !== 1) throw new UsageError('Name one draft by its id.');
  const draft = (await book.drafts()).find(({ id }) => id === words[0]);
  if (!draft) throw new UsageError(`No draft ${words[0]} waits in this folder.`);
  return draft;
}

async function show(request: Request): Promise<void> {
  const draft = await namedDraft(request);
  process.stdout.write(request.json ? `${toJson(draft)}\n` : visible(draft.text));
}

async function accept(request: Request): Promise<void> {
  const { id, text, path } = await namedDraft(request);
  await request.book.settleDraft(id, text);
  console.log(visible(`Wrote ${path}`));
}

async function decline(request: Request): Promise<void> {
  await request.book.settleDraft((await namedDraft(request)).id);
}

const ACTIONS = new Map<string, Action>(
  Object.entries({ list, search, edit, forget, drafts, show, accept, decline }),
);

export async function memory(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const [name = 'list', ...words] = positionals;
  const action = ACTIONS.get(name);
  if (!action) {
    throw new UsageError(`After "memory" comes one of ${[...ACTIONS.keys()].join(', ')}.`);
  }
  return withBelay({}, async ({ memories }) => {
    return (await action({ ...values, book: await memories.book(), words })) ?? EXIT.finished;
  });
}
