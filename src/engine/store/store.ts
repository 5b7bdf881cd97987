import {
  type InsertObject,
  type Kysely,
  type RawBuilder,
  type SelectQueryBuilder,
  sql,
} from 'kysely';
import { type Event, isInTurn, type Page } from '../conversation/events.ts';
import { WaitingApprovals } from '../conversation/waiting.ts';
import { ProblemError } from '../conversation/messages.ts';
import { append } from './append.ts';
import { type Database, openDatabase, type StoreOptions } from './database.ts';
import { insertEvents, parseEvent, planSeq } from './event-rows.ts';
import { explained } from './explained.ts';
import { Inbox } from './inbox.ts';
import { isDead, type Lease, newHolder, updateUnder } from './lease.ts';
import { type ListEntry, Listing, type ListOptions } from './listing.ts';
import { MemoryStore } from './memories.ts';
import { Overview } from './overview.ts';
import { IN_MEMORY } from './sqlite.ts';
import { StandingRules } from './standing-rules.ts';
import type { Tables } from './tables.ts';
import type { WordIndex } from './word-index.ts';

/** The one user of an editor or a command line. */
export const LOCAL_OWNER = 'local';

const LEASE_MS = 20_000;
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

/** A stretch of a log, by `seq`. */
export interface Span {
  first?: number;
  last?: number;
}

/** One owner's conversations. */
export class Store {
  readonly owner: string;
  /** How long a lease outlives its last renewal. */
  readonly leaseMs: number;
  /** It knows nothing of what lies in the home. */
  readonly isScratch: boolean;
  readonly inbox: Inbox;
  readonly listing: Listing;
  readonly memories: MemoryStore;
  readonly rules: StandingRules;
  readonly #database: Database;
  readonly #db: Kysely<Tables>;
  #words?: WordIndex;

  static async open(home: string, options: StoreOptions = {}): Promise<Store> {
    return new Store(await openDatabase(home, options), LOCAL_OWNER, options.leaseMs ?? LEASE_MS);
  }

  private constructor(database: Database, owner: string, leaseMs: number) {
    const { db, path } = database;
    this.owner = owner;
    this.leaseMs = leaseMs;
    this.isScratch = path === IN_MEMORY;
    this.#database = database;
    this.#db = db;
    this.inbox = new Inbox(database, owner);
    this.listing = new Listing(database, owner);
    this.memories = new MemoryStore(database, owner);
    this.rules = new StandingRules(database, owner);
  }

  /** Another owner's, on the same connections. */
  of(owner: string): Store {
    return new Store(this.#database, owner, this.leaseMs);
  }

  overview(): Overview {
    return new Overview(this.#database);
  }

  /** For all owners. */
  close(): Promise<void> {
    return this.#database.close();
  }

  async salt(): Promise<string> {
    const query = this.#db.selectFrom('installation').select('salt');
    return (await this.#run(() => query.executeTakeFirstOrThrow())).salt;
  }

  /** Undefined where the database has no full-text search. */
  async words(): Promise<WordIndex | undefined> {
    if (this.#database.kind !== 'sqlite') return undefined;
    const { WordIndex } = await import('./word-index.ts');
    return (this.#words ??= await WordIndex.open(this.#database, this.owner));
  }

  /** Of a conversation that exists, it sets the title at most, if that is still open. */
  async create(id: string, workspace: string, title: string): Promise<void> {
    const plain = this.#db.insertInto('conversations').values(this.#newRow(id, workspace, title));
    const insert =
      this.#database.kind === 'mysql'
        ? plain.ignore()
        : plain.onConflict((conflict) => conflict.doNothing());
    const { numInsertedOrUpdatedRows } = await this.#run(() => insert.executeTakeFirst());
    if (numInsertedOrUpdatedRows) return;
    await this.#run(() => this.#update(id).set({ title }).where('revision', '=', 0).execute());
  }

  /** Stores all of it or nothing. */
  async copy({ id, source, events, title, isVersion }: Copy): Promise<void> {
    if (!(await this.get(source.id))) throw new ProblemError({ code: 'no-such-conversation' });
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
    return explained(this.#database.path, write);
  }

  get(id: string): Promise<ListEntry | undefined> {
    return this.listing.get(id);
  }

  /** Those of all workspaces, if none are named. */
  list(workspaces: string[] | undefined, options: ListOptions): Promise<ListEntry[]> {
    return this.listing.latest(workspaces, options);
  }

  async rename(id: string, title: string): Promise<void> {
    await this.#run(() => this.#update(id).set({ title, revision: NEXT_REVISION }).execute());
  }

  async markOpened(id: string): Promise<void> {
    await this.#run(() => this.#update(id).set({ opened_at: Date.now() }).execute());
  }

  async delete(id: string): Promise<void> {
    const words = await this.words();
    await this.#transaction(async (db) => {
      await words?.forget(id, db);
      const removal = db.deleteFrom('conversations').where('id', '=', id);
      const { numDeletedRows } = await removal.where('owner', '=', this.owner).executeTakeFirst();
      if (numDeletedRows === 0n) return;
      // MySQL before 9 reads a column's `references` and does nothing with it.
      for (const table of ['events', 'inbox', 'standing_rules'] as const) {
        await db.deleteFrom(table).where('conversation', '=', id).execute();
      }
    });
  }

  async eventsAfter(id: string, seq: number): Promise<Event[]> {
    const query = this.#events(id).select(['seq', 'body']).where('seq', '>', seq).orderBy('seq');
    return (await this.#run(() => query.execute())).map(parseEvent);
  }

  async eventsOfTypes(id: string, types: Event['type'][], span: Span = {}): Promise<Event[]> {
    let query = this.#events(id).select(['seq', 'body']).where('type', 'in', types).orderBy('seq');
    if (span.first) query = query.where('seq', '>=', span.first);
    if (span.last) query = query.where('seq', '<=', span.last);
    return (await this.#run(() => query.execute())).map(parseEvent);
  }

  /** Newest first. */
  async lastEvents(id: string, limit: number, type?: Event['type']): Promise<Event[]> {
    let query = this.#events(id).select(['seq', 'body']).orderBy('seq', 'desc').limit(limit);
    if (type) query = query.where('type', '=', type);
    return (await this.#run(() => query.execute())).map(parseEvent);
  }

  async lastEvent(id: string, type?: Event['type']): Promise<Event | undefined> {
    return (await this.lastEvents(id, 1, type))[0];
  }

  async lastPlan(id: string): Promise<Event | undefined> {
    const query = this.#events(id)
      .select(['seq', 'body'])
      .where('seq', '=', this.#conversation(id).select('plan_seq').$castTo<{ plan_seq: number }>());
    return (await this.#run(() => query.execute())).map(parseEvent)[0];
  }

  async pageBefore(id: string, before: number): Promise<Page> {
    const round = this.#events(id)
      .select('seq')
      .where('seq', '<=', before - PAGE_EVENTS)
      .where('type', '=', 'round')
      .orderBy('seq', 'desc')
      .limit(1);
    const first = (await this.#run(() => round.executeTakeFirst()))?.seq ?? 1;
    const query = this.#events(id)
      .select(['seq', 'body'])
      .where('seq', '>=', first)
      .where('seq', '<', before)
      .orderBy('seq');
    return {
      events: (await this.#run(() => query.execute())).map(parseEvent),
      hasEarlier: first > 1,
    };
  }

  /** The approvals that wait after the event `last`. A page starts with a round, so it has them all. */
  async waitingAt(id: string, last: number): Promise<WaitingApprovals> {
    const waiting = new WaitingApprovals();
    for (const event of (await this.pageBefore(id, last + 1)).events) waiting.apply(event);
    return waiting;
  }

  /** Undefined while somebody else holds it, or if there is no such conversation. */
  async takeLease(id: string): Promise<Lease | undefined> {
    const { kind, now } = this.#database;
    const holder = newHolder();
    const query = this.#conversation(id).select('lease_holder');
    const row = kind === 'sqlite' ? await this.#run(() => query.executeTakeFirst()) : undefined;
    // Its own name is there if the answer to a first try was lost.
    const yielding = row?.lease_holder && isDead(row.lease_holder) ? row.lease_holder : holder;
    const swap = this.#update(id)
      .set({ lease_holder: holder, lease_until: this.#leaseEnd() })
      .where((eb) =>
        eb('lease_holder', 'is', null)
          .or('lease_holder', '=', yielding)
          .or('lease_until', '<=', now()),
      );
    const { numUpdatedRows } = await this.#run(() => swap.executeTakeFirst());
    return numUpdatedRows > 0 ? { conversation: id, holder } : undefined;
  }

  renewLease(lease: Lease): Promise<void> {
    const changes = { lease_until: this.#leaseEnd() };
    return this.#run(() => updateUnder(lease, this.owner, this.#db, changes));
  }

  async releaseLease({ conversation, holder }: Lease): Promise<void> {
    const release = this.#update(conversation).set({ lease_holder: null });
    await this.#run(() => release.where('lease_holder', '=', holder).execute());
  }

  /**
   * Stores all of `events` or none, and renews the lease. `letters` leave the inbox in the same
   * step, so that no crash has them acted on twice. To repeat a write does no harm.
   */
  append(lease: Lease, events: Event[], letters: string[] = []): Promise<void> {
    // A late bill must not move a conversation up the list, or above its newer version.
    const last = events.findLast(({ type }) => type !== 'learned');
    const changes = {
      lease_until: this.#leaseEnd(),
      ...(last && {
        updated_at: this.#database.now(),
        revision: NEXT_REVISION,
        plan_seq: planSeq(events),
        in_turn: Number(isInTurn(last)),
      }),
    };
    const write = { lease, owner: this.owner, changes, events, letters };
    return this.#run(() => append(this.#database, write));
  }

  #leaseEnd(): RawBuilder<number> {
    return sql`${this.#database.now()} + ${this.leaseMs}`;
  }

  #newRow(id: string, workspace: string, title: string): InsertObject<Tables, 'conversations'> {
    const times = { updated_at: this.#database.now(), lease_until: 0 };
    return { id, owner: this.owner, workspace, title, ...times, revision: 0 };
  }

  #update(id: string, db = this.#db) {
    return db.updateTable('conversations').where('id', '=', id).where('owner', '=', this.owner);
  }

  #conversation(id: string): SelectQueryBuilder<Tables, 'conversations', object> {
    return this.#db
      .selectFrom('conversations')
      .where('id', '=', id)
      .where('owner', '=', this.owner);
  }

  #events(id: string): SelectQueryBuilder<Tables, 'events', object> {
    return this.#db
      .selectFrom('events')
      .where('conversation', '=', this.#conversation(id).select('id'));
  }

  #transaction(work: (db: Kysely<Tables>) => Promise<void>): Promise<void> {
    return this.#run(() => this.#db.transaction().execute(work));
  }

  #run<Result>(work: () => Promise<Result>): Promise<Result> {
    return explained(this.#database.path, this.#database.retried(work));
  }
}
