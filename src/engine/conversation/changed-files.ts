// The files that calls have changed, and the calls whose effects undo cannot reach.
import { CODE_TOOLS, realCall } from './calls.ts';
import { type Entry, type FileName, type LineCounts, nameOf, type Undone } from './changes.ts';
import type { Event, EventOf } from './events.ts';

/** What one call did to one file. */
export interface Change extends LineCounts {
  id: string;
  call: string;
  /** Its name in the folder that the call took, if it took one. */
  entry: string;
  type: Entry['type'];
  host?: string;
  /** Absent if the call created it. */
  from?: FileName;
  /** Absent if the call deleted it. */
  to?: FileName;
  /** Attachments with its text, where that has changed. */
  before?: string;
  after?: string;
  /** Attachment with its bytes before, unless that is `before`. */
  bytes?: string;
  recoded?: true;
  mode?: number;
  net?: LineCounts;
  undone?: true;
}

/** What several calls did to one file, under its last name. */
export interface ChangedFile extends FileName, LineCounts {
  /** That of its first change. Names it for undo. */
  id: string;
  host?: string;
  status: 'created' | 'edited' | 'moved' | 'deleted';
  /** Its first name, if it was moved. */
  from?: FileName;
  /** Attachments with its first and last text. A binary or merely moved file has neither. */
  before?: string;
  after?: string;
  undone?: true;
}

/** A call that may have changed something which undo does not take back, such as a command. */
export interface LastingCall {
  call: string;
  tool: string;
  /** The command, or what else it acted on. */
  target: string;
  hosts?: string[];
}

const READING = ['read_file', 'list_files', 'search_files', ...CODE_TOOLS, 'fetch_url'];
/** These may be rated above safe, and still leave nothing behind that undo does not know of. */
const ACCOUNTED_FOR = new Set([...READING, 'edit_file', 'write_file', 'move_file', 'delete_file']);

const idOf = (call: string, entry: string): string => `${call}/${entry}`;

/** A deletion that failed halfway has changes too. */
export function changesOf({ call, data }: EventOf<'result'>): Change[] {
  if (data?.kind === 'edit') {
    const { path, label, host, before, after, bytes, recoded, added, removed, net } = data;
    const to = { path, label };
    const versions = { from: before ? to : undefined, to, before, after, bytes, recoded };
    const id = idOf(call, '');
    return [{ id, call, entry: '', type: 'file', host, ...versions, added, removed, net }];
  }
  if (data?.kind !== 'move' && data?.kind !== 'delete') return [];
  return leavesOf(data.entries).map((entry) => ({
    id: idOf(call, entry.name),
    call,
    entry: entry.name,
    type: entry.type,
    from: nameOf(entry, data),
    to: data.kind === 'move' ? nameOf(entry, data.to) : undefined,
    before: entry.text,
    bytes: entry.bytes,
    mode: entry.mode,
    added: 0,
    removed: entry.lines ?? 0,
  }));
}

/** A folder counts through its files and links. Only one without any stands for itself. */
export function leavesOf(entries: Entry[]): Entry[] {
  const leaves = entries.filter(({ type }) => type !== 'folder');
  return leaves.length > 0 ? leaves : entries.slice(0, 1);
}

export function changesIn(events: Event[]): Change[] {
  return events.flatMap((event) => (event.type === 'result' ? changesOf(event) : []));
}

/** The ids of the changes that it took back. */
export function idsIn({ calls, entries }: Undone): string[] {
  const names = new Map(Object.entries(entries ?? {}));
  return calls.flatMap((call) => (names.get(call) ?? ['']).map((name) => idOf(call, name)));
}

export function placeKey(host: string | undefined, { path }: FileName): string {
  return host ? `${host}:${path}` : path;
}

/** The changes of each file, which keeps its list when it is moved. */
function groupByFile(changes: Change[]): Change[][] {
  const files: Change[][] = [];
  const places = new Map<string, Change[]>();
  for (const change of changes) {
    const { host, from, to, type } = change;
    const known = from && type !== 'folder' ? places.get(placeKey(host, from)) : undefined;
    const file = known ?? [];
    if (!known) files.push(file);
    file.push(change);
    if (from) places.delete(placeKey(host, from));
    if (to && type !== 'folder') places.set(placeKey(host, to), file);
  }
  return files;
}

/** Leaves out a file that ends as it began, such as one that was created and deleted. */
export function changesByFile(changes: Change[]): ChangedFile[] {
  return groupByFile(changes).filter(differs).map(sumUp);
}

export function differs(changes: Change[]): boolean {
  const { from, to, before, after } = endsOf(changes);
  return from?.path !== to?.path || (to !== undefined && before !== after);
}

/** `changes` are those of one file, in order. */
export function sumUp(changes: Change[]): ChangedFile {
  const { id, host, undone, to: firstPlace } = changes[0]!;
  const { from, to, before, after } = endsOf(changes);
  const isMoved = from && to && from.path !== to.path;
  const status = !to ? 'deleted' : !from ? 'created' : isMoved ? 'moved' : 'edited';
  const name = (to ?? from ?? firstPlace)!;
  const moved = isMoved && { from };
  return { id, ...name, host, status, ...moved, before, after, ...linesOf(changes), undone };
}

function endsOf(changes: Change[]): Pick<Change, 'from' | 'to' | 'before' | 'after'> {
  const texts = changes.filter(({ before, after }) => before ?? after);
  const { to } = changes.at(-1)!;
  return { from: changes[0]!.from, to, before: texts[0]?.before, after: to && texts.at(-1)?.after };
}

/** Exact within a turn. Over several turns, lines that each of them changed count for each. */
function linesOf(changes: Change[]): LineCounts {
  let [added, removed] = [0, 0];
  let turn = { added, removed };
  for (const change of changes) {
    if (!change.to) return { added: 0, removed: Math.max(0, change.removed + removed - added) };
    if (!change.after) continue;
    const replaced = change.net ? turn : { added: 0, removed: 0 };
    turn = change.net ?? change;
    added += turn.added - replaced.added;
    removed += turn.removed - replaced.removed;
  }
  return { added, removed };
}

/** The earlier changes of the file that is at this place now. */
export function changesAt(key: string, changes: Change[]): Change[] {
  const isThere = ({ host, to }: Change): boolean => !!to && placeKey(host, to) === key;
  return groupByFile(changes).findLast((file) => isThere(file.at(-1)!)) ?? [];
}

export function lastingCallsIn(events: Event[]): LastingCall[] {
  const tools = new Map<string, string>();
  const rated = new Map<string, EventOf<'rated'>>();
  const lasting = new Map<string, LastingCall>();
  const unchecked = new Set<string>();
  for (const event of events) {
    if (event.type === 'reply') {
      for (const { id, name } of event.calls.map(realCall)) tools.set(id, name);
    } else if (event.type === 'rated') {
      rated.set(event.call, event);
      if (unchecked.delete(event.call)) lasting.delete(event.call);
    } else if (event.type === 'unchecked') {
      const { call, target } = event;
      const tool = tools.get(call) ?? '';
      unchecked.add(call);
      if (!READING.includes(tool)) lasting.set(call, { call, tool, target });
    } else if (event.type === 'start') {
      const { call } = event;
      const { rating, target = '', hosts } = rated.get(call) ?? {};
      const tool = tools.get(call) ?? '';
      if (rating && rating.level !== 'safe') lasting.set(call, { call, tool, target, hosts });
    } else if (event.type === 'result' && !unchecked.has(event.call)) {
      const isKnown = ACCOUNTED_FOR.has(tools.get(event.call) ?? '') && event.cut !== 'interrupted';
      if (isKnown || event.data?.kind === 'edit') lasting.delete(event.call);
    }
  }
  return [...lasting.values()];
}
