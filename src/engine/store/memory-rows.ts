import { randomInt } from 'node:crypto';
import type { SelectQueryBuilder } from 'kysely';
import type { MemoryKind, MemoryScope } from '../conversation/memories.ts';
import { type MemoryTables, scopeKey } from './memories.ts';
import { MemoryLessons } from './memory-lessons.ts';
import { OwnedRows } from './owned-rows.ts';
import type { Tables } from './tables.ts';

/** Databases limit the parameters of a statement. */
const BATCH = 500;

type Row = MemoryTables['memories'];

export interface MemoryDetail {
  /** Of an experience: what was asked, what worked, and what tells these steps from others. */
  task?: string;
  steps?: string[];
  approach?: string[];
  hint?: string;
  /** Of a procedure: the experience that it is drafted from, and whether the user has answered. */
  experience?: string;
  settled?: true;
  /** Of the environment: all that has been seen, where that is a list. */
  names?: string[];
}

export interface StoredMemory extends Omit<
  Row,
  'owner' | 'scope' | 'scope_key' | 'detail' | 'stamp'
> {
  scope: MemoryScope;
  detail: MemoryDetail;
}

const SEARCHED = ['id', 'kind', 'topic', 'text', 'at', 'worked', 'failed', 'stamp'] as const;
/** No more of a memory than it takes to search for it. */
export type MemoryText = Pick<Row, (typeof SEARCHED)[number]>;

export interface MemoryFilter {
  ids?: string[];
  scopes?: MemoryScope[];
  kind?: MemoryKind;
  topic?: string;
}

const newStamp = (): number => randomInt(1, 2 ** 31);

function* batches(ids: string[]): Generator<string[]> {
  for (let at = 0; at < ids.length; at += BATCH) yield ids.slice(at, at + BATCH);
}

/** Reads and writes one owner's memories. */
export class MemoryRows extends OwnedRows {
  readonly lessons = new MemoryLessons(this.database, this.owner);
  async find(filter: MemoryFilter): Promise<StoredMemory[]> {
    const rows = await this.run(this.#select(filter).selectAll());
    return rows.map(({ owner: _owner, scope_key: _key, stamp: _stamp, ...row }) => ({
      ...row,
      at: Number(row.at),
      scope: JSON.parse(row.scope) as MemoryScope,
      detail: JSON.parse(row.detail) as MemoryDetail,
    }));
  }

  async get(id: string): Promise<StoredMemory | undefined> {
    return (await this.find({ ids: [id] }))[0];
  }

  texts(filter: MemoryFilter): Promise<MemoryText[]> {
    return this.run(this.#select(filter).select(SEARCHED));
  }

  /** The titles of the conversations that have taught something and are still there, by id. */
  async titles(): Promise<Map<string, string>> {
    const query = this.db
      .selectFrom('conversations')
      .select(['id', 'title'])
      .where('owner', '=', this.owner)
      .where('id', 'in', this.#select({}).select('conversation'));
    return new Map((await this.run(query)).map(({ id, title }) => [id, title]));
  }

  /** Those beyond the newest `limit` of a scope. What the user has written is last to go. */
  async surplus(scope: MemoryScope, limit: number): Promise<string[]> {
    const inScope = this.#select({ scopes: [scope] });
    const [all] = await this.run(inScope.select(({ fn }) => fn.countAll().as('count')));
    const excess = Number(all?.count) - limit;
    if (excess <= 0) return [];
    const oldest = inScope
      .select('id')
      .orderBy((row) => row('author', '=', 'user'))
      .orderBy('at')
      .limit(excess);
    return (await this.run(oldest)).map(({ id }) => id);
  }

  /** Adds it, or replaces the one with its id. */
  async put(memory: StoredMemory): Promise<void> {
    const { id, scope, ...rest } = memory;
    if (await this.update(id, rest)) return;
    const row = {
      ...memory,
      owner: this.owner,
      scope: JSON.stringify(scope),
      scope_key: scopeKey(scope),
      detail: JSON.stringify(memory.detail),
      stamp: newStamp(),
    };
    try {
      await this.run(this.db.insertInto('memories').values(row));
    } catch (error) {
      // Another window may have learned the same in between.
      if (!(await this.update(id, rest))) throw error;
    }
  }

  /** False if there is no such memory. */
  async update(id: string, changes: Partial<Omit<StoredMemory, 'id' | 'scope'>>): Promise<boolean> {
    const query = this.db
      .updateTable('memories')
      .set({
        ...changes,
        detail: changes.detail && JSON.stringify(changes.detail),
        stamp: newStamp(),
      })
      .where('owner', '=', this.owner)
      .where('id', '=', id);
    return (await this.run(query)).some(({ numUpdatedRows }) => numUpdatedRows > 0);
  }

  /** Returns how many there were. */
  async remove(ids: string[]): Promise<number> {
    const removal = this.db.deleteFrom('memories').where('owner', '=', this.owner);
    let count = 0;
    for (const batch of batches(ids)) {
      const [result] = await this.run(removal.where('id', 'in', batch));
      count += Number(result?.numDeletedRows);
      await this.lessons.remove(batch);
    }
    return count;
  }

  #select({
    ids,
    scopes,
    kind,
    topic,
  }: MemoryFilter): SelectQueryBuilder<Tables, 'memories', object> {
    let query = this.db.selectFrom('memories').where('owner', '=', this.owner);
    if (ids) query = query.where('id', 'in', ids);
    if (scopes) query = query.where('scope_key', 'in', scopes.map(scopeKey));
    if (kind) query = query.where('kind', '=', kind);
    if (topic) query = query.where('topic', '=', topic);
    return query;
  }
}
