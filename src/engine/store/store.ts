import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Kysely, SelectQueryBuilder } from 'kysely';
import type { ConversationSummary, Event, Page } from '../conversation/events.ts';
import { ProblemError } from '../conversation/messages.ts';
import { explained } from './explained.ts';
import { isDead, type Lease, LEASE_MS, newHolder } from './lease.ts';
import { type Database, openSqlite } from './sqlite.ts';
import { StandingRules } from './standing-rules.ts';
import type { Tables } from './tables.ts';

const PAGE_EVENTS = 200;
/** Keeps a statement below the databases' limit on bound values. */
const ROWS_PER_INSERT = 1000;
const SUMMARY = ['id', 'title', 'updated_at as updatedAt'] as const;

export interface ListOptions {
  after?: ConversationSummary;
  limit: number;
}

function parseEvent({ seq, body }: { seq: number; body: string }): Event {
  try {
    return JSON.parse(body) as Event;
  } catch {
    return { seq, at: 0, type: 'warning', problem: { code: 'store-damaged' } };
  }
}

/** One owner's conversations. */
export class Store {
  readonly rules: StandingRules;
  readonly close: () => Promise<void>;
  readonly #db: Kysely<Tables>;
  readonly #path: string;
  readonly #owner: string;

  static async open(home: string, owner = 'local'): Promise<Store> {
    const path = join(home, 'belay.db');
    return new Store(await explained(path, openSqlite(path)), path, owner);
  }

  private constructor({ db, close }: Database, path: string, owner: string) {
    this.close = close;
    this.#db = db;
    this.#path = path;
    this.#owner = owner;
    this.rules = new StandingRules(db, path, owner);
  }

  async salt(): Promise<string> {
    const query = this.#db.selectFrom('installation').select('salt');
    return (await this.#run(query.executeTakeFirstOrThrow())).salt;
  }

  /** Does nothing if the conversation exists. */
  async create(id: string, workspace: string, title: string): Promise<void> {
    const row = {
      id,
      owner: this.#owner,
      workspace,
      title,
      updated_at: Date.now(),
      lease_until: 0,
    };
    const insert = this.#db.insertInto('conversations').values(row);
    await this.#run(insert.onConflict((conflict) => conflict.doNothing()).execute());
  }

  get(id: string): Promise<ConversationSummary | undefined> {
    return this.#run(this.#conversation(id).select(SUMMARY).executeTakeFirst());
  }

  /** Those of all workspaces, if none are named. */
  list(
    workspaces: string[] | undefined,
    { after, limit }: ListOptions,
  ): Promise<ConversationSummary[]> {
    let query = this.#db
      .selectFrom('conversations')
      .select(SUMMARY)
      .where('owner', '=', this.#owner);
    if (workspaces) query = query.where('workspace', 'in', workspaces);
    if (after) {
      query = query.where(({ eb, refTuple, tuple }) =>
        eb(refTuple('updated_at', 'id'), '<', tuple(after.updatedAt, after.id)),
      );
    }
    return this.#run(
      query.orderBy('updated_at', 'desc').orderBy('id', 'desc').limit(limit).execute(),
    );
  }

  async rename(id: string, title: string): Promise<void> {
    const update = this.#db.updateTable('conversations').set({ title });
    await this.#run(update.where('id', '=', id).where('owner', '=', this.#owner).execute());
  }

  async delete(id: string): Promise<void> {
    const removal = this.#db.deleteFrom('conversations');
    await this.#run(removal.where('id', '=', id).where('owner', '=', this.#owner).execute());
  }

  async eventsAfter(id: string, seq: number): Promise<Event[]> {
    const query = this.#events(id).select(['seq', 'body']).where('seq', '>', seq).orderBy('seq');
    return (await this.#run(query.execute())).map(parseEvent);
  }

  async eventsOfTypes(id: string, types: Event['type'][]): Promise<Event[]> {
    const query = this.#events(id)
      .select(['seq', 'body'])
      .where('type', 'in', types)
      .orderBy('seq');
    return (await this.#run(query.execute())).map(parseEvent);
  }

  async lastEvent(id: string, type?: Event['type']): Promise<Event | undefined> {
    let query = this.#events(id).select(['seq', 'body']).orderBy('seq', 'desc').limit(1);
    if (type) query = query.where('type', '=', type);
    return (await this.#run(query.execute())).map(parseEvent)[0];
  }

  async pageBefore(id: string, before: number): Promise<Page> {
    const round = this.#events(id)
      .select('seq')
      .where('seq', '<=', before - PAGE_EVENTS)
      .where('type', '=', 'round')
      .orderBy('seq', 'desc')
      .limit(1);
    const first = (await this.#run(round.executeTakeFirst()))?.seq ?? 1;
    const query = this.#events(id)
      .select(['seq', 'body'])
      .where('seq', '>=', first)
      .where('seq', '<', before)
      .orderBy('seq');
    return { events: (await this.#run(query.execute())).map(parseEvent), hasEarlier: first > 1 };
  }

  /** Undefined while somebody else holds it, or if there is no such conversation. */
  async takeLease(id: string): Promise<Lease | undefined> {
    const query = this.#conversation(id).select(['lease_holder', 'lease_until']);
    const row = await this.#run(query.executeTakeFirst());
    if (!row) return undefined;
    const { lease_holder: previous, lease_until: until } = row;
    if (previous && until > Date.now() && !isDead(previous)) return undefined;

    const holder = newHolder();
    const swap = this.#db
      .updateTable('conversations')
      .set({ lease_holder: holder, lease_until: Date.now() + LEASE_MS })
      .where('id', '=', id)
      .where('lease_holder', previous ? '=' : 'is', previous)
      .where('lease_until', '=', until);
    const { numUpdatedRows } = await this.#run(swap.executeTakeFirst());
    return numUpdatedRows > 0 ? { conversation: id, holder } : undefined;
  }

  renewLease(lease: Lease): Promise<void> {
    return this.#run(updateUnder(lease, this.#db, { lease_until: Date.now() + LEASE_MS }));
  }

  releaseLease(lease: Lease): Promise<void> {
    return this.#run(updateUnder(lease, this.#db, { lease_holder: null }));
  }

  /** Stores all of `events` or none. */
  append(lease: Lease, events: Event[]): Promise<void> {
    const rows = events.map((event) => ({
      conversation: lease.conversation,
      seq: event.seq,
      type: event.type,
      body: JSON.stringify(event),
    }));
    const write = this.#db.transaction().execute(async (db) => {
      await updateUnder(lease, db, { updated_at: Date.now() });
      while (rows.length > 0) {
        await db.insertInto('events').values(rows.splice(0, ROWS_PER_INSERT)).execute();
      }
    });
    return this.#run(write);
  }

  /** Leaves `body` for whoever holds the lease. Returns the letter's id. */
  async post(conversation: string, body: string): Promise<string> {
    const id = randomUUID();
    const letter = { id, conversation, at: Date.now(), body };
    await this.#run(this.#db.insertInto('inbox').values(letter).execute());
    return id;
  }

  inbox(conversation: string): Promise<{ id: string; body: string }[]> {
    const query = this.#db.selectFrom('inbox').select(['id', 'body']);
    return this.#run(query.where('conversation', '=', conversation).orderBy('at').execute());
  }

  async removeLetter(id: string): Promise<void> {
    await this.#run(this.#db.deleteFrom('inbox').where('id', '=', id).execute());
  }

  #conversation(id: string): SelectQueryBuilder<Tables, 'conversations', object> {
    return this.#db
      .selectFrom('conversations')
      .where('id', '=', id)
      .where('owner', '=', this.#owner);
  }

  #events(id: string): SelectQueryBuilder<Tables, 'events', object> {
    return this.#db
      .selectFrom('events')
      .where('conversation', '=', this.#conversation(id).select('id'));
  }

  #run<Result>(query: Promise<Result>): Promise<Result> {
    return explained(this.#path, query);
  }
}

async function updateUnder(
  lease: Lease,
  db: Kysely<Tables>,
  values: Partial<Tables['conversations']>,
): Promise<void> {
  const { numUpdatedRows } = await db
    .updateTable('conversations')
    .set(values)
    .where('id', '=', lease.conversation)
    .where('lease_holder', '=', lease.holder)
    .executeTakeFirst();
  if (numUpdatedRows === 0n) throw new ProblemError({ code: 'lease-lost' });
}
