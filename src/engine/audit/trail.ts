import { AUDITED, type AuditedCall, type AuditEntry, auditOf } from '../conversation/audit.ts';
import type { RiskLevel } from '../conversation/events.ts';
import { describe } from '../conversation/messages.ts';
import { type Translate, untranslated } from '../conversation/translate.ts';
import { isAbove } from '../safety/levels.ts';
import type { Store } from '../store/store.ts';
import { auditWords } from './words.ts';

export interface AuditFilter {
  /** Every workspace, not only the open one. */
  all?: boolean;
  conversation?: string;
  /** This level and those above it. */
  level?: RiskLevel;
  since?: number;
  /** Found in any field, in any letter case. */
  text?: string;
}

/** An entry in words, as it is shown and exported. */
export interface AuditRow extends Omit<AuditEntry, 'at' | 'reason'> {
  time: string;
  conversation: string;
  reason?: string;
}

function toRow({ at, reason, ...entry }: AuditEntry, conversation: string, t: Translate): AuditRow {
  return {
    time: new Date(at).toISOString(),
    conversation,
    ...entry,
    reason: reason && describe(reason, t),
  };
}

/** Which record of a call counts: the original, then a whole copy, then one that was cut off. */
function authority({ copied, entries }: AuditedCall): number {
  if (!copied) return 2;
  return entries.at(-1)?.outcome === 'interrupted' ? 0 : 1;
}

/** Finds a code also by the word that a page shows for it. */
function textFilter(text: string, t: Translate): (row: AuditRow) => boolean {
  const words = auditWords(t);
  const wanted = text.toLowerCase();
  return (row) => {
    const shown = [row.level, row.outcome, row.decidedBy].map((code) => code && words[code]);
    return [...Object.values(row), ...shown].join('\n').toLowerCase().includes(wanted);
  };
}

/** Oldest first. A call is there once, however many forks and versions hold it. */
export async function auditTrail(
  store: Store,
  workspaces: string[],
  filter: AuditFilter,
  t = untranslated,
): Promise<AuditRow[]> {
  const { all, conversation, level, since = 0, text = '' } = filter;
  const listed = conversation
    ? [{ id: conversation, updatedAt: Infinity }]
    : await store.listing.all(all ? undefined : workspaces);
  const isWanted = (entry: AuditEntry): boolean =>
    entry.at >= since && !(level && isAbove(level, entry.level ?? 'safe'));
  const hasText = textFilter(text, t);

  const calls = new Map<string, { authority: number; rows: AuditRow[] }>();
  for (const { id } of listed.filter(({ updatedAt }) => updatedAt >= since)) {
    for (const call of auditOf(id, await store.eventsOfTypes(id, AUDITED))) {
      if (authority(call) <= (calls.get(call.key)?.authority ?? -1)) continue;
      const rows = call.entries.filter(isWanted).map((entry) => toRow(entry, id, t));
      calls.set(call.key, { authority: authority(call), rows: rows.filter(hasText) });
    }
  }
  return [...calls.values()]
    .flatMap(({ rows }) => rows)
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}
