import type { Expression, ExpressionBuilder, SelectQueryBuilder, SqlBool } from 'kysely';
import type { ConversationSummary } from '../conversation/events.ts';
import { OwnedRows } from './owned-rows.ts';
import type { Tables } from './tables.ts';

export interface ListEntry extends ConversationSummary {
  /** The first folder of the window that it was begun in. Empty if there was none. */
  workspace: string;
  /** The same for all versions of one conversation. Null if it has never been rewound. */
  lineage: string | null;
}

export interface ListOptions {
  after?: ConversationSummary;
  limit: number;
}

type Rows = ExpressionBuilder<Tables, 'conversations'>;
type Query = SelectQueryBuilder<Tables, 'conversations', ListEntry>;

function versionsOf(rows: Rows) {
  return rows
    .selectFrom('conversations as other')
    .select('other.id')
    .whereRef('other.lineage', '=', 'conversations.lineage');
}

function hasNewerVersion(rows: Rows): Expression<SqlBool> {
  const newer = versionsOf(rows).where(({ eb, refTuple }) =>
    eb(
      refTuple('other.updated_at', 'other.id'),
      '>',
      refTuple('conversations.updated_at', 'conversations.id'),
    ),
  );
  return rows.exists(newer);
}

/** Finds one owner's conversations, newest first. Without `workspaces`, among all. */
export class Listing extends OwnedRows {
  async get(id: string): Promise<ListEntry | undefined> {
    return (await this.run(this.#in(undefined).where('id', '=', id)))[0];
  }

  /** Of each conversation, only the version that was last written to. */
  latest(workspaces: string[] | undefined, { after, limit }: ListOptions): Promise<ListEntry[]> {
    let query = this.#in(workspaces).where((rows) => rows.not(hasNewerVersion(rows)));
    if (after) {
      query = query.where(({ eb, refTuple, tuple }) =>
        eb(refTuple('updated_at', 'id'), '<', tuple(after.updatedAt, after.id)),
      );
    }
    return this.run(query.limit(limit));
  }

  /** Every version. */
  all(workspaces: string[] | undefined): Promise<ListEntry[]> {
    return this.run(this.#in(workspaces));
  }

  /** A page of the versions that meet `condition`. */
  matching(
    workspaces: string[] | undefined,
    condition: Expression<SqlBool> | undefined,
    { offset, limit }: { offset: number; limit: number },
  ): Promise<ListEntry[]> {
    const query = this.#in(workspaces).limit(limit).offset(offset);
    return this.run(condition ? query.where(condition) : query);
  }

  /** Itself included. */
  async versions(id: string): Promise<ListEntry[]> {
    const entry = await this.get(id);
    if (!entry?.lineage) return entry ? [entry] : [];
    return this.run(this.#in(undefined).where('lineage', '=', entry.lineage));
  }

  async idsInTurn(): Promise<string[]> {
    return (await this.run(this.#in(undefined).where('in_turn', '=', 1))).map(({ id }) => id);
  }

  async hasTitle(workspace: string, title: string): Promise<boolean> {
    return (await this.run(this.#in([workspace]).where('title', '=', title).limit(1))).length > 0;
  }

  /** Those of which no version has been written to or shown since `time`. Only `id`, if given. */
  untouchedSince(time: number, id?: string): Promise<ListEntry[]> {
    const query = this.#in(undefined)
      .where('updated_at', '<', time)
      .where('opened_at', '<', time)
      .where((rows) => {
        const touched = versionsOf(rows).where((eb) =>
          eb('other.updated_at', '>=', time).or('other.opened_at', '>=', time),
        );
        return rows.not(rows.exists(touched));
      });
    return this.run(id ? query.where('id', '=', id) : query);
  }

  #in(workspaces: string[] | undefined): Query {
    const query = this.db
      .selectFrom('conversations')
      .select(['id', 'title', 'updated_at as updatedAt', 'workspace', 'lineage'])
      .where('owner', '=', this.owner)
      .orderBy('updated_at', 'desc')
      .orderBy('id', 'desc');
    return workspaces ? query.where('workspace', 'in', workspaces) : query;
  }
}
