import type { Mistake } from '../config/mistake.ts';
import type { Config } from '../config/schema.ts';
import { patternMatches } from '../safety/patterns.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import { type Entry, fold, type Found, namesOf } from './entry.ts';
import type { Workspace } from './places.ts';
import type { Reader } from './reader.ts';
import type { Relevance } from './relevance.ts';
import type { TeamLayers } from './system-prompt.ts';
import { MAX_UNASKED_BYTES, pointerTo, textOf } from './text.ts';

export interface Sources {
  workspace: Workspace;
  reader: Reader;
  settings: Config['skills'];
  secrets: Secrets;
  read(found: Found): Promise<Entry>;
  report(mistake: Mistake): void;
  relevance(): Promise<Relevance>;
}

interface Contents {
  /** In order of precedence. */
  entries: Entry[];
  /** The text of the system prompt file. */
  custom?: string;
  /** Those that belong to no entry. */
  mistakes: Mistake[];
}

export type State =
  | { state: 'on' | 'broken' }
  /** `offBy` is the pattern in `skills.disabled`. */
  | { state: 'off'; offBy: string }
  /** `shadowedBy` is the file of the skill that has the same id, and goes first. */
  | { state: 'shadowed'; shadowedBy: string };

/** The rules and skills as they were when a message came. */
export class Library {
  readonly sources: Sources;
  readonly contents: Contents;
  readonly states = new Map<Entry, State>();
  readonly usable: Entry[];
  /** What the model may load, or have chosen for it. */
  readonly offered: Entry[];
  /** All that can be named, by each of its names, folded. */
  readonly named = new Map<string, Entry>();

  constructor(contents: Contents, sources: Sources) {
    this.sources = sources;
    this.contents = contents;
    const { entries } = contents;
    const holders = new Map<string, Entry>();
    for (const entry of entries) {
      const id = fold(entry.id);
      this.states.set(entry, this.#stateOf(entry, holders.get(id)));
      if (!entry.broken && !holders.has(id)) holders.set(id, entry);
    }
    this.usable = entries.filter((entry) => this.isUsable(entry));
    this.offered = this.usable.filter(
      ({ kind, applies, byHand }) => !byHand && (kind === 'skill' || applies === 'auto'),
    );

    // An id goes before any other name, and what can be used before what cannot.
    for (const entry of this.usable) if (namesOf(entry).length > 0) this.#name(entry, [entry.id]);
    for (const entry of [...this.usable, ...entries]) this.#name(entry, namesOf(entry));
  }

  isUsable(entry: Entry): boolean {
    return this.states.get(entry)?.state === 'on';
  }

  /** Only what can be used. */
  find(name: string): Entry | undefined {
    const entry = this.named.get(fold(name).trim().replace(/^\//, ''));
    return entry && this.isUsable(entry) ? entry : undefined;
  }

  /** The rules that always apply. The user's come first, so that the project has the last word. */
  async standing(): Promise<{ entry: Entry; text: string }[]> {
    const always = this.usable.filter(({ applies, body }) => applies === 'always' && body.trim());
    const rules = [];
    let room = MAX_UNASKED_BYTES;
    for (const entry of always) {
      const text = await textOf(entry, this.sources);
      const fits = Buffer.byteLength(text) <= room;
      if (fits) room -= Buffer.byteLength(text);
      rules.push({ entry, text: fits ? text : pointerTo(entry) });
    }
    const { user = [], project = [] } = Object.groupBy(rules, ({ entry }) => entry.place.owner);
    return [...user, ...project];
  }

  async teamLayers(): Promise<TeamLayers> {
    const rules = (await this.standing()).map(({ entry, text }) => ({ id: entry.id, text }));
    return { custom: this.contents.custom, rules };
  }

  #stateOf({ kind, id, broken }: Entry, holder: Entry | undefined): State {
    if (broken) return { state: 'broken' };
    if (kind === 'rule') return { state: 'on' };
    if (holder) return { state: 'shadowed', shadowedBy: holder.path };
    const offBy = this.sources.settings.disabled.find((pattern) =>
      patternMatches(fold(pattern), fold(id)),
    );
    return offBy === undefined ? { state: 'on' } : { state: 'off', offBy };
  }

  #name(entry: Entry, names: string[]): void {
    for (const name of names.map(fold)) {
      if (!this.named.has(name)) this.named.set(name, entry);
    }
  }
}
