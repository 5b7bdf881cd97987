import type { MemoryTables } from './memories.ts';
import { OwnedRows } from './owned-rows.ts';

export type Lesson = Omit<MemoryTables['memory_lessons'], 'owner'>;
type Thumb = MemoryTables['memory_thumbs']['thumb'];
type RatedLesson = Lesson & { thumb: Thumb | null };

/** Which of one owner's turns have taught what, and what the user thought of them. */
export class MemoryLessons extends OwnedRows {
  /** Replaces what this turn has said of this memory before. */
  async put(lesson: Lesson): Promise<void> {
    const removal = this.db
      .deleteFrom('memory_lessons')
      .where('owner', '=', this.owner)
      .where('conversation', '=', lesson.conversation)
      .where('turn', '=', lesson.turn)
      .where('memory', '=', lesson.memory);
    await this.run(removal);
    await this.run(this.db.insertInto('memory_lessons').values({ ...lesson, owner: this.owner }));
  }

  from(conversations: string[]): Promise<RatedLesson[]> {
    return this.#where('lesson.conversation', conversations);
  }

  about(memory: string): Promise<RatedLesson[]> {
    return this.#where('lesson.memory', [memory]);
  }

  async remove(memories: string[]): Promise<void> {
    const removal = this.db.deleteFrom('memory_lessons').where('owner', '=', this.owner);
    await this.run(removal.where('memory', 'in', memories));
  }

  async rate(conversation: string, turn: number, thumb?: Thumb): Promise<void> {
    const owner = this.owner;
    const write = this.db.transaction().execute(async (db) => {
      await db
        .deleteFrom('memory_thumbs')
        .where('owner', '=', owner)
        .where('conversation', '=', conversation)
        .where('turn', '=', turn)
        .execute();
      if (!thumb) return;
      await db.insertInto('memory_thumbs').values({ owner, conversation, turn, thumb }).execute();
    });
    await this.explained(write);
  }

  #where(column: 'lesson.conversation' | 'lesson.memory', ids: string[]): Promise<RatedLesson[]> {
    const query = this.db
      .selectFrom('memory_lessons as lesson')
      .leftJoin('memory_thumbs as rated', (join) =>
        join
          .onRef('rated.owner', '=', 'lesson.owner')
          .onRef('rated.conversation', '=', 'lesson.conversation')
          .onRef('rated.turn', '=', 'lesson.turn'),
      )
      .select(['memory', 'lesson.conversation', 'lesson.turn', 'outcome', 'thumb'])
      .where('lesson.owner', '=', this.owner)
      .where(column, 'in', ids);
    return this.run(query);
  }
}
