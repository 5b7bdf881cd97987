import type { Generated } from 'kysely';
import type { MemoryTables } from './memories.ts';

export interface Tables extends MemoryTables {
  format: { version: number };
  /** One row. `salt` keeps the masks of secrets from being guessed at. */
  installation: { salt: string };
  conversations: {
    id: string;
    owner: string;
    workspace: string;
    title: string;
    updated_at: number;
    lease_holder: string | null;
    lease_until: number;
    /** The versions that rewinds have made of one conversation share it. Null without any. */
    lineage: string | null;
    /** When a window last showed it. */
    opened_at: Generated<number>;
    /** Grows with each write. It is 0 while there is neither a message nor a chosen title. */
    revision: Generated<number>;
    /** The revision that the search index has, and its row there. */
    indexed: Generated<number>;
    index_row: number | null;
    /** The result of the last `update_plan`, which would take a scan of all results to find. */
    plan_seq: number | null;
    /** 1 while its last turn has no ending, for the sweep to find. */
    in_turn: Generated<number>;
  };
  /** `body` is the event as JSON. */
  events: { conversation: string; seq: number; type: string; body: string };
  /** What the user chose to always allow: in one conversation or, without one, in a workspace. */
  standing_rules: {
    id: string;
    owner: string;
    workspace: string;
    conversation: string | null;
    tool: string;
    pattern: string;
  };
  /** Input for a turn that another process runs. */
  inbox: { id: string; conversation: string; at: number; body: string };
}

export const TABLE_NAMES: Record<keyof Tables, true> = {
  format: true,
  installation: true,
  conversations: true,
  events: true,
  standing_rules: true,
  inbox: true,
  memories: true,
  memory_lessons: true,
  memory_thumbs: true,
};
