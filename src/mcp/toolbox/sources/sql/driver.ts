import type { Scalar } from '../../parameters.ts';
import type { Limits, Outcome } from '../../rows.ts';

export interface Query {
  text: string;
  values: (Scalar | null)[];
  writes: boolean;
  limits: Limits;
  backstopMs: number;
}

export interface Driver {
  /** Unless the query writes, the database must refuse any change. */
  query(query: Query, signal: AbortSignal): Promise<Outcome>;
  close(): Promise<void>;
}

/** For each source. Further calls wait. */
export const MOST_CONNECTIONS = 4;
export const IDLE_MS = 60_000;
export const CONNECT_MS = 10_000;

/** Either fault would lose a column without a word. */
export function checkColumns(names: string[], { fields }: Limits): void {
  const absent = fields?.find((field) => !names.some((name) => `${field}.`.startsWith(`${name}.`)));
  if (absent && names.length > 0) {
    throw new Error(`The query has no column "${absent}", which is listed under "fields".`);
  }
  const twice = names.find(
    (name, index) => names.indexOf(name) !== index && (!fields || fields.includes(name)),
  );
  if (twice) throw new Error(`The query has two columns "${twice}". Rename one with AS.`);
}

/** A listener that throws would end the process. This one fails the query instead. */
export function guarded<T>(
  listener: (value: T) => unknown,
  fail: (error: unknown) => void,
): (value: T) => void {
  return (value) => {
    try {
      listener(value);
    } catch (error) {
      fail(error);
    }
  };
}
