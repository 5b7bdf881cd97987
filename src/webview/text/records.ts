// A JSON array of objects, alone or under one key of an object, read as a table.
import { isObject } from '../../engine/is-object.ts';

const MAX_COLUMNS = 50;

export interface Records {
  columns: string[];
  rows: string[][];
  /** What stands beside the array, such as a total. */
  rest?: Record<string, unknown>;
}

export interface Order {
  column: number;
  descending: boolean;
}

/** A number that JavaScript would round, such as a 64-bit id, stays as it was written. */
function keepDigits(_key: string, value: unknown, context?: { source?: string }): unknown {
  const rounded = Number.isInteger(value) && !Number.isSafeInteger(value);
  return rounded ? (context?.source ?? value) : value;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text, keepDigits);
  } catch {
    return undefined;
  }
}

export function parseRecords(text: string): Records | undefined {
  const value = parseJson(text.trim());
  if (!isObject(value)) return recordsOf(value);
  const tables = Object.keys(value).flatMap((key) => {
    const records = recordsOf(value[key]);
    return records ? { key, records } : [];
  });
  const [only] = tables;
  if (!only || tables.length > 1) return undefined;
  const { [only.key]: _, ...rest } = value;
  return { ...only.records, rest };
}

function recordsOf(items: unknown): Records | undefined {
  if (!Array.isArray(items) || !items.every(isObject)) return undefined;
  const columns = [...new Set(items.flatMap((item) => Object.keys(item)))];
  if (columns.length === 0 || columns.length > MAX_COLUMNS) return undefined;
  const rows = items.map((item) =>
    columns.map((column) => (Object.hasOwn(item, column) ? toText(item[column]) : '')),
  );
  return { columns, rows };
}

export function toText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

const collator = new Intl.Collator(undefined, { numeric: true });

/** Empty cells come last in both directions. */
export function sortRows(rows: string[][], { column, descending }: Order): string[][] {
  const cell = (row: string[]): string => row[column] ?? '';
  const isEmpty = (row: string[]): boolean => cell(row) === '' || cell(row) === 'null';
  const filled = rows.filter((row) => !isEmpty(row));
  // The collator reads neither signs nor decimals, and subtraction cannot tell long ids apart.
  const numeric = filled.every((row) => Number.isFinite(Number(cell(row))));
  const compare = (a: string, b: string): number =>
    (numeric && Number(a) - Number(b)) || collator.compare(a, b);
  filled.sort((a, b) => compare(cell(a), cell(b)) * (descending ? -1 : 1));
  return [...filled, ...rows.filter(isEmpty)];
}
