// The tables of what Belay has learned, and the one question that every message asks of them.
import { hash } from 'node:crypto';
import type { Kysely } from 'kysely';
import type { MemoryKind, MemoryScope } from '../conversation/memories.ts';
import type { MemoryRows } from './memory-rows.ts';
import { OwnedRows } from './owned-rows.ts';
import type { Tables } from './tables.ts';

export interface MemoryTables {
  memories: {
    owner: string;
    id: string;
    kind: MemoryKind;
    /** The scope as JSON, and its hash, which is short enough for an index. */
    scope: string;
    scope_key: string;
    topic: string;
    text: string;
    /** JSON, whose shape depends on the kind. */
    detail: string;
    author: 'user' | 'model' | 'belay';
    /** The last conversation to teach it, which may be gone. */
    conversation: string;
    at: number;
    worked: number;
    failed: number;
    /** Drawn anew with each write, so that the sum over many rows shows whether any has changed. */
    stamp: number;
  };
  /** What one turn has done for one memory. It outlives its conversation. */
  memory_lessons: {
    owner: string;
    memory: string;
    conversation: string;
    /** The `seq` of the turn's ending. */
    turn: number;
    outcome: 'stated' | 'worked' | 'failed' | 'undone';
  };
  memory_thumbs: { owner: string; conversation: string; turn: number; thumb: 'up' | 'down' };
}

export async function createMemoryTables({ schema }: Kysely<Tables>): Promise<void> {
  const owned = (table: keyof MemoryTables) =>
    schema
      .createTable(table)
      .addColumn('owner', 'varchar(255)', (column) => column.notNull())
      .addColumn('conversation', 'varchar(64)', (column) => column.notNull());
  await owned('memories')
    .addColumn('id', 'varchar(64)', (column) => column.notNull())
    .addColumn('kind', 'varchar(16)', (column) => column.notNull())
    .addColumn('scope', 'text', (column) => column.notNull())
    .addColumn('scope_key', 'varchar(16)', (column) => column.notNull())
    .addColumn('topic', 'varchar(32)', (column) => column.notNull())
    .addColumn('text', 'text', (column) => column.notNull())
    .addColumn('detail', 'text', (column) => column.notNull())
    .addColumn('author', 'varchar(16)', (column) => column.notNull())
    .addColumn('at', 'bigint', (column) => column.notNull())
    .addColumn('worked', 'integer', (column) => column.notNull())
    .addColumn('failed', 'integer', (column) => column.notNull())
    .addColumn('stamp', 'integer', (column) => column.notNull())
    .addPrimaryKeyConstraint('memories_key', ['owner', 'id'])
    .execute();
  await schema
    .createIndex('memories_by_scope')
    .on('memories')
    .columns(['owner', 'scope_key', 'stamp'])
    .execute();
  await owned('memory_lessons')
    .addColumn('turn', 'integer', (column) => column.notNull())
    .addColumn('memory', 'varchar(64)', (column) => column.notNull())
    .addColumn('outcome', 'varchar(16)', (column) => column.notNull())
    .addPrimaryKeyConstraint('memory_lessons_key', ['owner', 'conversation', 'turn', 'memory'])
    .execute();
  await schema
    .createIndex('memory_lessons_by_memory')
    .on('memory_lessons')
    .columns(['owner', 'memory'])
    .execute();
  await owned('memory_thumbs')
    .addColumn('turn', 'integer', (column) => column.notNull())
    .addColumn('thumb', 'varchar(8)', (column) => column.notNull())
    .addPrimaryKeyConstraint('memory_thumbs_key', ['owner', 'conversation', 'turn'])
    .execute();
}

export function scopeKey(scope: MemoryScope): string {
  const name = scope.kind === 'workspace' ? scope.folder : scope.kind === 'host' ? scope.host : '';
  return hash('sha256', `${scope.kind}:${name}`).slice(0, 16);
}

/** One owner's memories. */
export class MemoryStore extends OwnedRows {
  /** The sum of the stamps in these scopes. Zero if they are empty. */
  async checksum(scopes: MemoryScope[]): Promise<number> {
    const query = this.db
      .selectFrom('memories')
      .select(({ fn }) => fn.sum('stamp').as('sum'))
      .where('owner', '=', this.owner)
      .where('scope_key', 'in', scopes.map(scopeKey));
    return Number((await this.explained(query.executeTakeFirstOrThrow())).sum);
  }

  async rows(): Promise<MemoryRows> {
    const { MemoryRows } = await import('./memory-rows.ts');
    return new MemoryRows(this.database, this.owner);
  }
}
