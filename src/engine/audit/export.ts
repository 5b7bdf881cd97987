import { type Translate, untranslated } from '../conversation/translate.ts';
import { visible, visibleLine } from '../conversation/visible.ts';
import type { AuditRow } from './trail.ts';
import { auditWords } from './words.ts';

const COLUMNS = [
  'time',
  'conversation',
  'tool',
  'target',
  'hosts',
  'level',
  'reason',
  'decidedBy',
  'rule',
  'outcome',
  'subAgent',
] as const;

export function toJsonLines(rows: AuditRow[]): string {
  return rows.map((row) => `${JSON.stringify(row, [...COLUMNS])}\n`).join('');
}

/** A spreadsheet would run a cell that starts like a formula. */
function cell(text = ''): string {
  const inert = visible(text).replace(/^\s*[=+\-@]/, "'$&");
  return `"${inert.replaceAll('"', '""')}"`;
}

/** With a byte order mark, without which Excel misreads Chinese. */
export function toCsv(rows: AuditRow[]): string {
  const lines = rows.map((row) => COLUMNS.map((column) => cell(row[column])).join(','));
  return `\uFEFF${[COLUMNS.join(','), ...lines].join('\r\n')}\r\n`;
}

/** A Chinese character takes two columns. */
function column(text: string, width: number): string {
  return text.padEnd(width - (text.match(/\p{Script=Han}/gu)?.length ?? 0));
}

function callLine({ tool, target, hosts, subAgent }: AuditRow, t: Translate): string {
  const notes = [hosts && t('(on {0})', hosts), subAgent && t('(by a sub-agent)')];
  return visibleLine([`${tool} ${target}`, ...notes].filter(Boolean).join('  '));
}

export function toText(rows: AuditRow[], t = untranslated): string {
  const words = auditWords(t);
  const word = (code?: keyof typeof words): string => (code ? (words[code] ?? code) : '-');

  function entry(row: AuditRow): string {
    const { time, level, outcome, reason, decidedBy, rule } = row;
    const columns = [`${time.slice(0, 19)}Z`, column(word(level), 8), column(word(outcome), 11)];
    const head = `${[...columns, callLine(row, t)].join('  ')}\n`;
    if (!reason) return head;
    const who = decidedBy === 'rule' ? t('rule "{0}"', String(rule)) : word(decidedBy);
    return `${head}    ${visibleLine(t('{0} Decided by: {1}.', reason, who))}\n`;
  }
  return rows.map(entry).join('');
}
