import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { type Insertable, type Kysely, type SelectQueryBuilder, sql } from 'kysely';
import type { Event, Page } from '../conversation/events.ts';
import { insertEvents, parseEvent, planSeq } from './event-rows.ts';
import { explained } from './explained.ts';
import { isDead, type Lease, LEASE_MS, newHolder, updateUnder } from './lease.ts';
import { type ListEntry, Listing, type ListOptions } from './listing.ts';
import { MemoryStore } from './memories.ts';
import { type Database, openSqlite } from './sqlite.ts';
import { StandingRules } from './standing-rules.ts';
import type { Tables } from './tables.ts';
import type { WordIndex } from './word-index.ts';

const PAGE_EVENTS = 200;
const NEXT_REVISION = sql<number>`revision + 1`;

/** A new conversation that begins with events of another. */
export interface Copy {
  id: string;
  source: ListEntry;
  events: Event[];
  /** Without one, the first message gives it. */
  title?: string;
  /** It is a version of its source, and not a conversation of its own. */
  isVersion: boolean;
}

/** One owner's conversations. */
export class Store {
  readonly listing: Listing;
  readonly memories: MemoryStore;
  readonly rules: StandingRules;
  readonly close: () => Promise<void>;
  readonly #db: Kysely<Tables>;
  readonly #path: string;
  readonly #owner: string;
  #words?: WordIndex;

  static async open(home: string, owner = 'local'): Promise<Store> {
    const path = join(home, 'belay.db');
    return new Store(await explained(path, openSqlite(path)), path, owner);
  }

  private constructor({ db, close }: Database, path: string, owner: string) {
    this.close = close;
    this.#db = db;
    this.#path = path;
    this.#owner = owner;
    this.listing = new Listing(db, path, owner);
    this.memories = new MemoryStore(db, path, owner);
    this.rules = new StandingRules(db, path, owner);
  }

  async salt(): Promise<string> {
    const query = this.#db.selectFrom('installation').select('salt');
    return (await this.#run(query.executeTakeFirstOrThrow())).salt;
  }

  /** Undefined where the database has no full-text search. */
  async words(): Promise<WordIndex | undefined> {
    const { WordIndex } = await import('./word-index.ts');
    return (this.#words ??= await WordIndex.open(this.#db, this.#path, this.#owner));
  }

  /** Of a conversation that exists, it sets the title at most, if that is still open. */
  async create(id: string, workspace: string, title: string): Promise<void> {
    const insert = this.#db
      .insertInto('conversations')
      .values(this.#newRow(id, workspace, title))
      .onConflict((conflict) => conflict.doNothing());
    const { numInsertedOrUpdatedRows } = await this.#run(insert.executeTakeFirst());
    if (numInsertedOrUpdatedRows) return;
    await this.#run(this.#update(id).set({ title }).where('revision', '=', 0).execute());
  }

  /** Stores all of it or nothing. */
  copy({ id, source, events, title, isVersion }: Copy): Promise<void> {
    const lineage = isVersion ? (source.lineage ?? source.id) : null;
    const row = {
      ...this.#newRow(id, source.workspace, title ?? source.title),
      // The newest version is the listed one. An empty one waits for its first message.
      updated_at:
        events.length > 0 ? Math.max(Date.now(), source.updatedAt + 1) : source.updatedAt - 1,
      opened_at: Date.now(),
      revision: title === undefined ? 0 : 1,
      plan_seq: planSeq(events),
      lineage,
    };
    const write = this.#db.transaction().execute(async (db) => {
      await db.insertInto('conversations').values(row).execute();
      await insertEvents(db, id, events);
      if (isVersion) await this.#update(source.id, db).set({ lineage }).execute();
    });
    return this.#run(write);
  }

  get(id: string): Promise<ListEntry | undefined> {
    return this.listing.get(id);
  }

  /** Those of all workspaces, if none are named. */
  list(workspaces: string[] | undefined, options: ListOptions): Promise<ListEntry[]> {
    return this.listing.latest(workspaces, options);
  }

  async rename(id: string, title: string): Promise<void> {
    await this.#run(this.#update(id).set({ title, revision: NEXT_REVISION }).execute());
  }

  async markOpened(id: string): Promise<void> {
    await this.#run(this.#update(id).set({ opened_at: Date.now() }).execute());
  }

  async delete(id: string): Promise<void> {
    const words = await this.words();
    const write = this.#db.transaction().execute(async (db) => {
      await words?.forget(id, db);
      const removal = db.deleteFrom('conversations');
      await removal.where('id', '=', id).where('owner', '=', this.#owner).execute();
    });
    await this.#run(write);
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

  /** Newest first. */
  async lastEvents(id: string, limit: number, type?: Event['type']): Promise<Event[]> {
    let query = this.#events(id).select(['seq', 'body']).orderBy('seq', 'desc').limit(limit);
    if (type) query = query.where('type', '=', type);
    return (await this.#run(query.execute())).map(parseEvent);
  }

  async lastEvent(id: string, type?: Event['type']): Promise<Event | undefined> {
    return (await this.lastEvents(id, 1, type))[0];
  }

  async lastPlan(id: string): Promise<Event | undefined> {
    const query = this.#events(id)
      .select(['seq', 'body'])
      .where('seq', '=', this.#conversation(id).select('plan_seq').$castTo<{ plan_seq: number }>());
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
    const changes = { updated_at: Date.now(), revision: NEXT_REVISION, plan_seq: planSeq(events) };
    const write = this.#db.transaction().execute(async (db) => {
      await updateUnder(lease, db, changes);
      await insertEvents(db, lease.conversation, events);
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

  #newRow(id: string, workspace: string, title: string): Insertable<Tables['conversations']> {
    const owner = this.#owner;
    return { id, owner, workspace, title, updated_at: Date.now(), lease_until: 0, revision: 0 };
  }

  #update(id: string, db = this.#db) {
    return db.updateTable('conversations').where('id', '=', id).where('owner', '=', this.#owner);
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
