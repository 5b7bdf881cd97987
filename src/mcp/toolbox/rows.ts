import { toJson, valueAt } from './values.ts';

export type Row = Record<string, unknown>;

export interface Limits {
  fields?: string[] | undefined;
  maxRows: number;
  maxBytes: number;
}

/** What a source gives back. */
export interface Outcome {
  rows: Row[];
  /** The cap that kept further rows out. */
  stoppedBy?: 'maxRows' | 'maxBytes' | undefined;
  /** The fields that were cut short, because one row alone was over the cap. */
  shortened?: string[] | undefined;
  total?: number | undefined;
  /** How many rows a write changed. */
  changed?: number | undefined;
}

const sizeOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

function shorten(value: unknown, bytes: number): string {
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  let start = text.slice(0, bytes);
  while (start && sizeOf(start) > bytes - 3) start = start.slice(0, Math.floor(start.length * 0.9));
  return `${start.replace(/\p{Surrogate}$/u, '')}…`;
}

/** Takes rows one at a time, so that no more than the caps allow is ever held. */
export class Rows {
  readonly outcome: Outcome = { rows: [] };
  readonly #limits: Limits;
  #bytes = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** Returns false once a row has been left out. */
  add(raw: Row): boolean {
    const { outcome } = this;
    const { fields, maxRows, maxBytes } = this.#limits;
    if (outcome.rows.length === maxRows) outcome.stoppedBy ??= 'maxRows';
    if (outcome.stoppedBy) return false;

    const allowed = fields ? Object.fromEntries(fields.map((at) => [at, valueAt(raw, at)])) : raw;
    const row = toJson(allowed) as Row;
    this.#bytes += sizeOf(row) + 1;
    if (this.#bytes <= maxBytes) outcome.rows.push(row);
    else if (outcome.rows.length === 0) outcome.rows.push(this.#cutToFit(row));
    else outcome.stoppedBy = 'maxBytes';
    return !outcome.stoppedBy;
  }

  /** Small values stay whole, and the large ones share what room is left. */
  #cutToFit(row: Row): Row {
    const sizes = Object.entries(row).map(([field, value]) => ({ field, size: sizeOf(value) }));
    const shortened: string[] = [];
    let room = this.#limits.maxBytes;
    for (const [index, { field, size }] of sizes.sort((a, b) => a.size - b.size).entries()) {
      const share = Math.floor(room / (sizes.length - index)) - sizeOf(field) - 4;
      if (size > share) {
        shortened.push(field);
        if (share < 5) delete row[field];
        else row[field] = shorten(row[field], share);
      }
      if (field in row) room -= sizeOf(field) + sizeOf(row[field]) + 2;
    }
    this.outcome.shortened = shortened;
    return row;
  }
}

export function collect(rows: Iterable<Row>, limits: Limits): Outcome {
  const taken = new Rows(limits);
  for (const row of rows) if (!taken.add(row)) break;
  return taken.outcome;
}
