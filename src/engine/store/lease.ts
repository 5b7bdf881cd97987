import { randomUUID } from 'node:crypto';
import { existsSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import type { Kysely, UpdateObject, UpdateQueryBuilder, UpdateResult } from 'kysely';
import { ProblemError } from '../conversation/messages.ts';
import type { Tables } from './tables.ts';

const PID_NAMESPACE = '/proc/self/ns/pid';

/** The right to write to one conversation. */
export interface Lease {
  conversation: string;
  holder: string;
}

/** Where a pid means one process. Two containers can have the same host name, but not the same of this. */
function machine(): string {
  return hostname() + (existsSync(PID_NAMESPACE) ? readlinkSync(PID_NAMESPACE) : '');
}

export function newHolder(): string {
  return [machine(), process.pid, randomUUID()].join(' ');
}

/**
 * Lets a lease be taken at once after a crash on this machine, without waiting for it to end. It is
 * only for a store in a file: among a server's clients, two machines may well look the same.
 */
export function isDead(holder: string): boolean {
  const [place, pid] = holder.split(' ');
  if (place !== machine()) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** An update of the conversation's row, which finds none once the lease is lost. */
export function heldRow(
  { conversation, holder }: Lease,
  owner: string,
  db: Kysely<Tables>,
): UpdateQueryBuilder<Tables, 'conversations', 'conversations', UpdateResult> {
  return db
    .updateTable('conversations')
    .where('id', '=', conversation)
    .where('owner', '=', owner)
    .where('lease_holder', '=', holder);
}

/** Changes the conversation's row, and throws if the lease is no longer held by this owner. */
export async function updateUnder(
  lease: Lease,
  owner: string,
  db: Kysely<Tables>,
  values: UpdateObject<Tables, 'conversations'>,
): Promise<void> {
  const { numUpdatedRows } = await heldRow(lease, owner, db).set(values).executeTakeFirst();
  if (numUpdatedRows === 0n) throw new ProblemError({ code: 'lease-lost' });
}
