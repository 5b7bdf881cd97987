import type { Source, Tool } from '../file/schema.ts';
import type { Arguments } from '../parameters.ts';
import type { Limits, Outcome } from '../rows.ts';
import type { Use } from '../template.ts';

export interface Page {
  /** From 1. */
  page: number;
  size: number;
  offset: number;
}

export interface Call {
  args: Arguments;
  page: Page | undefined;
  limits: Limits;
  /** Fires at the time limit and on cancellation. The work at the source must then end. */
  signal: AbortSignal;
}

/** It outlives failures: the next call connects again. */
export interface Connection<T extends Tool = Tool> {
  run(tool: T, call: Call): Promise<Outcome>;
  close?(): Promise<void>;
}

/** A type of source. Its checks throw a `Mistake`, and only `open` loads a driver. */
export interface Kind<S extends Source = Source, T extends Tool = Tool> {
  checkSource?(source: S): void;
  /** Returns the parameters that the tool uses. */
  check(tool: T, source: S): Use[];
  open(source: S, folder: string): Promise<Connection<T>>;
}

/** The database's own limit is for when Belay is gone, so it comes a second after Belay's. */
export function backstopMs(tool: Tool): number {
  return Math.ceil(tool.timeout * 1000) + 1000;
}

/** The total, where a page shows it by being the last, which saves counting. */
export function evidentTotal({ rows, stoppedBy }: Outcome, page: Page): number | undefined {
  const isLast = !stoppedBy && rows.length < page.size && (rows.length > 0 || page.offset === 0);
  return isLast ? page.offset + rows.length : undefined;
}
