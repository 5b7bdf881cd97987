import { visible } from '../conversation/visible.ts';
import type { AuditRow } from './trail.ts';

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

export function toText(rows: AuditRow[]): string {
  const oneLine = (text: string): string => visible(text).replaceAll('\n', '⏎');
  const entry = ({
    time,
    level,
    outcome,
    tool,
    target,
    hosts,
    reason,
    decidedBy,
    rule,
  }: AuditRow): string => {
    const call = oneLine(`${tool} ${target}${hosts ? `  (on ${hosts})` : ''}`);
    const head = `${time.slice(0, 19)}Z  ${(level ?? '-').padEnd(8)}  ${outcome.padEnd(11)}  ${call}\n`;
    const who = decidedBy === 'rule' ? `rule "${rule}"` : decidedBy;
    return reason ? `${head}    ${oneLine(`${reason} Decided by: ${who}.`)}\n` : head;
  };
  return rows.map(entry).join('');
}
