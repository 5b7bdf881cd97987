import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { StoredMemory } from '../store/memory-rows.ts';
import type { Keeper } from './keeper.ts';
import type { MemoryParts } from './parts.ts';
import { draftOf } from './procedures.ts';
import { MAX_TEXT, withoutSecrets } from './text.ts';
import type { BookFilter, Memory, MemoryBook, SkillDraft, Thumb } from './types.ts';

export interface BookHooks {
  changed(): void;
  /** Resolves once these conversations can teach nothing more. */
  stopLearning(conversations: string[]): Promise<void>;
}

function shown(memory: StoredMemory, titles: Map<string, string>): Memory {
  const { id, kind, scope, text, at, author, conversation, topic, worked, failed } = memory;
  const title = titles.get(conversation);
  const source = {
    by: author,
    ...(title !== undefined && { conversation: { id: conversation, title } }),
  };
  const hasRecord = kind === 'experience' || kind === 'procedure';
  return {
    id,
    kind,
    scope,
    text,
    at,
    source,
    ...(hasRecord && { record: { topic, worked, failed } }),
  };
}

export class Book implements MemoryBook {
  readonly #parts: MemoryParts;
  readonly #keeper: Keeper;
  readonly #hooks: BookHooks;

  constructor(parts: MemoryParts, keeper: Keeper, hooks: BookHooks) {
    this.#parts = parts;
    this.#keeper = keeper;
    this.#hooks = hooks;
  }

  async list({ all, conversation, ids }: BookFilter = {}): Promise<Memory[]> {
    const { rows } = this.#keeper;
    const taught = conversation && (await this.#taughtBy(await this.#versionsOf(conversation)));
    if (ids?.length === 0) return [];
    const titles = await rows.titles();
    return (await rows.find({ ids }))
      .filter((memory) => all || conversation || ids || this.#isHere(memory))
      .filter(({ id, detail }) => !taught || taught.has(detail.experience ?? id))
      .sort((one, other) => other.at - one.at)
      .map((memory) => shown(memory, titles));
  }

  async edit(id: string, written: string): Promise<boolean> {
    const text = withoutSecrets(written, this.#parts.secrets);
    if (!text || text.length > MAX_TEXT) {
      throw new Error(`A memory has 1 to ${MAX_TEXT} characters, and this has ${text.length}.`);
    }
    const isThere = await this.#keeper.rows.update(id, { text, author: 'user', at: Date.now() });
    await this.#told(this.#keeper.recount(id));
    return isThere;
  }

  forget(ids: string[]): Promise<number> {
    return this.#told(this.#keeper.forget(ids));
  }

  async forgetTaughtBy(conversation: string): Promise<number> {
    const versions = await this.#versionsOf(conversation);
    await this.#hooks.stopLearning(versions);
    const { length } = await this.list({ conversation });
    await this.forget([...(await this.#taughtBy(versions))]);
    return length;
  }

  async rate(conversation: string, turn: number, thumb?: Thumb): Promise<void> {
    const { lessons } = this.#keeper.rows;
    await lessons.rate(conversation, turn, thumb);
    for (const lesson of await lessons.from([conversation])) {
      if (lesson.turn === turn) await this.#keeper.recount(lesson.memory);
    }
    this.#hooks.changed();
  }

  async thumbs(conversation: string): Promise<Record<number, Thumb | null>> {
    const all = await this.#keeper.rows.lessons.from([conversation]);
    const counted = all.filter(({ outcome }) => outcome !== 'stated');
    return Object.fromEntries(counted.map(({ turn, thumb }) => [turn, thumb]));
  }

  async drafts(): Promise<SkillDraft[]> {
    const procedures = await this.#keeper.rows.find({ kind: 'procedure' });
    return procedures
      .filter((procedure) => !procedure.detail.settled && this.#isHere(procedure))
      .map((procedure) => draftOf(procedure, this.#parts.home, existsSync));
  }

  async settleDraft(id: string, text?: string): Promise<void> {
    const { rows } = this.#keeper;
    const procedure = await rows.get(id);
    if (procedure?.kind !== 'procedure' || procedure.detail.settled) {
      if (text === undefined) return;
      throw new Error('This draft has been answered or withdrawn, so nothing was written.');
    }
    if (text !== undefined) {
      const { path } = draftOf(procedure, this.#parts.home, existsSync);
      await mkdir(dirname(path), { recursive: true });
      await writeFile(path, text, { flag: 'wx' });
    }
    await this.#told(rows.update(id, { detail: { ...procedure.detail, settled: true } }));
  }

  #isHere({ scope }: StoredMemory): boolean {
    return scope.kind !== 'workspace' || scope.folder === this.#parts.ports.folders()[0];
  }

  async #versionsOf(conversation: string): Promise<string[]> {
    const versions = await this.#parts.store.listing.versions(conversation);
    return [conversation, ...versions.map(({ id }) => id)];
  }

  /** A turn in which an approach failed has lowered its rate, but has not taught it. */
  async #taughtBy(conversations: string[]): Promise<Set<string>> {
    const lessons = await this.#keeper.rows.lessons.from(conversations);
    return new Set(
      lessons.filter(({ outcome }) => outcome !== 'failed').map(({ memory }) => memory),
    );
  }

  async #told<Result>(change: Promise<Result>): Promise<Result> {
    const result = await change;
    this.#hooks.changed();
    return result;
  }
}
