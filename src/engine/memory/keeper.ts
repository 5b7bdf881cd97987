import { hash } from 'node:crypto';
import type { MemoryKind, MemoryScope } from '../conversation/memories.ts';
import { scopeKey } from '../store/memories.ts';
import type { Lesson } from '../store/memory-lessons.ts';
import type { MemoryRows, StoredMemory } from '../store/memory-rows.ts';
import { isProven } from './procedures.ts';
import type { Thumb } from './types.ts';

const MAX_IN_SCOPE = 10_000;

/** A turn, by its conversation and the `seq` of its ending. */
export type Origin = Pick<Lesson, 'conversation' | 'turn'>;
export type NewMemory = Pick<StoredMemory, 'id' | 'kind' | 'scope' | 'text' | 'author'> &
  Partial<Pick<StoredMemory, 'topic' | 'detail'>>;

/** Two windows that learn the same thing write the same row. */
export function idOf(kind: MemoryKind, scope: MemoryScope | undefined, about: string): string {
  return hash('sha256', [kind, scope && scopeKey(scope), about].join('\0')).slice(0, 12);
}

/** A thumb overrules what the log says of its turn, unless the turn was undone. */
function isSuccess({ outcome, thumb }: Lesson & { thumb: Thumb | null }): boolean {
  if (outcome === 'undone') return false;
  return thumb ? thumb === 'up' : outcome !== 'failed';
}

/** Keeps memories, their success rates and the drafts made from them in step. */
export class Keeper {
  readonly rows: MemoryRows;

  constructor(rows: MemoryRows) {
    this.rows = rows;
  }

  async teach(
    memory: NewMemory,
    origin: Origin,
    outcome: Lesson['outcome'] = 'stated',
  ): Promise<void> {
    const { rows } = this;
    const blank = { topic: '', detail: {}, worked: 0, failed: 0 };
    await rows.put({ ...blank, ...memory, conversation: origin.conversation, at: Date.now() });
    await this.count({ ...origin, memory: memory.id, outcome });
    await rows.remove(await rows.surplus(memory.scope, MAX_IN_SCOPE));
  }

  async count(lesson: Lesson): Promise<void> {
    await this.rows.lessons.put(lesson);
    await this.recount(lesson.memory);
  }

  async recount(id: string): Promise<void> {
    const memory = await this.rows.get(id);
    if (memory?.kind !== 'experience' && memory?.kind !== 'fact') return;
    const lessons = await this.rows.lessons.about(id);
    const worked = lessons.filter(isSuccess).length;
    if (memory.kind === 'fact') {
      // What the model has concluded falls with the turns that it was drawn from.
      const failed = Number(memory.author === 'model' && worked === 0);
      if (failed !== memory.failed) await this.rows.update(id, { failed });
      return;
    }
    const record = { worked, failed: lessons.length - worked };
    await this.rows.update(id, record);
    await this.#draft({ ...memory, ...record });
  }

  /** A draft holds the words of its experience, and goes with it. */
  async forget(ids: string[]): Promise<number> {
    const doomed = new Set(ids);
    const procedures = await this.rows.find({ kind: 'procedure' });
    const count = await this.rows.remove(ids);
    await this.rows.remove(
      procedures.filter(({ detail }) => doomed.has(detail.experience ?? '')).map(({ id }) => id),
    );
    return count;
  }

  async #draft(experience: StoredMemory): Promise<void> {
    const { scope, detail, worked, failed } = experience;
    // What works on many hosts is offered once.
    const id = idOf(
      'procedure',
      scope.kind === 'host' ? undefined : scope,
      String(detail.approach),
    );
    const known = await this.rows.get(id);
    if (known && known.detail.experience !== experience.id) return;
    if (known?.detail.settled || (known?.author === 'user' && isProven(experience))) {
      await this.rows.update(id, { worked, failed });
    } else if (isProven(experience)) {
      const own = { text: detail.task ?? '', detail: { ...detail, experience: experience.id } };
      await this.rows.put({ ...experience, ...own, id, kind: 'procedure', author: 'belay' });
    } else if (known) await this.rows.remove([id]);
  }
}
