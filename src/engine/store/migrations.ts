import { randomUUID } from 'node:crypto';
import type { Kysely } from 'kysely';
import { ProblemError } from '../conversation/messages.ts';
import { createMemoryTables } from './memories.ts';
import type { Tables } from './tables.ts';

type Migration = (db: Kysely<Tables>) => Promise<void>;

/**
 * Entry N takes a store from format N to N + 1. A released entry never changes. In MySQL, one that
 * was cut off runs again from its start, so what it does to rows must bear repeating.
 */
const MIGRATIONS: Migration[] = [
  async (db) => {
    const { schema } = db;
    await schema
      .createTable('conversations')
      .addColumn('id', 'varchar(64)', (column) => column.primaryKey())
      .addColumn('owner', 'varchar(255)', (column) => column.notNull())
      .addColumn('workspace', 'text', (column) => column.notNull())
      .addColumn('title', 'text', (column) => column.notNull())
      .addColumn('updated_at', 'bigint', (column) => column.notNull())
      .addColumn('lease_holder', 'varchar(255)')
      .addColumn('lease_until', 'bigint', (column) => column.notNull())
      .execute();
    await schema
      .createIndex('conversations_by_age')
      .on('conversations')
      .columns(['owner', 'updated_at', 'id'])
      .execute();
    await schema
      .createTable('events')
      .addColumn('conversation', 'varchar(64)', (column) =>
        column.notNull().references('conversations.id').onDelete('cascade'),
      )
      .addColumn('seq', 'integer', (column) => column.notNull())
      .addColumn('type', 'varchar(32)', (column) => column.notNull())
      .addColumn('body', 'text', (column) => column.notNull())
      .addPrimaryKeyConstraint('events_key', ['conversation', 'seq'])
      .execute();
    await schema
      .createTable('inbox')
      .addColumn('id', 'varchar(64)', (column) => column.primaryKey())
      .addColumn('conversation', 'varchar(64)', (column) =>
        column.notNull().references('conversations.id').onDelete('cascade'),
      )
      .addColumn('at', 'bigint', (column) => column.notNull())
      .addColumn('body', 'text', (column) => column.notNull())
      .execute();
    await schema
      .createTable('standing_rules')
      .addColumn('id', 'varchar(64)', (column) => column.primaryKey())
      .addColumn('owner', 'varchar(255)', (column) => column.notNull())
      .addColumn('workspace', 'text', (column) => column.notNull())
      .addColumn('conversation', 'varchar(64)', (column) =>
        column.references('conversations.id').onDelete('cascade'),
      )
      .addColumn('tool', 'varchar(64)', (column) => column.notNull())
      .addColumn('pattern', 'text', (column) => column.notNull())
      .execute();
    await schema.createTable('installation').addColumn('salt', 'varchar(64)').execute();
    await db.deleteFrom('installation').execute();
    await db.insertInto('installation').values({ salt: randomUUID() }).execute();
  },
  async ({ schema }) => {
    const table = schema.alterTable('conversations');
    await table.addColumn('lineage', 'varchar(64)').execute();
    await table
      .addColumn('opened_at', 'bigint', (column) => column.notNull().defaultTo(0))
      .execute();
    await table
      .addColumn('revision', 'integer', (column) => column.notNull().defaultTo(1))
      .execute();
    await table
      .addColumn('indexed', 'integer', (column) => column.notNull().defaultTo(-1))
      .execute();
    await table.addColumn('index_row', 'bigint').execute();
    await table.addColumn('plan_seq', 'integer').execute();
    await schema
      .createIndex('conversations_by_lineage')
      .on('conversations')
      .columns(['lineage', 'updated_at'])
      .execute();
  },
  createMemoryTables,
  async ({ schema }) => {
    await schema
      .alterTable('conversations')
      .addColumn('in_turn', 'integer', (column) => column.notNull().defaultTo(0))
      .execute();
    await schema
      .createIndex('conversations_in_turn')
      .on('conversations')
      .column('in_turn')
      .execute();
    await schema
      .createIndex('events_by_type')
      .on('events')
      .columns(['conversation', 'type', 'seq'])
      .execute();
  },
];

export const FORMAT = MIGRATIONS.length;

export async function createFormatTable({ schema }: Kysely<Tables>): Promise<void> {
  await schema.createTable('format').ifNotExists().addColumn('version', 'integer').execute();
}

export async function formatOf(db: Kysely<Tables>, path: string): Promise<number> {
  const query = db.selectFrom('format').select('version').orderBy('version', 'desc');
  const version = (await query.executeTakeFirst())?.version ?? 0;
  if (version > FORMAT) throw new ProblemError({ code: 'store-newer', args: { path } });
  return version;
}

/** The caller holds a lock that keeps other processes from doing the same. */
export async function upgrade(db: Kysely<Tables>, path: string): Promise<void> {
  let version = await formatOf(db, path);
  for (const migration of MIGRATIONS.slice(version)) {
    await migration(db);
    version++;
    // In this order there is always a row, also without a transaction.
    await db.insertInto('format').values({ version }).execute();
    await db.deleteFrom('format').where('version', '<', version).execute();
  }
}
