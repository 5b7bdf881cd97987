// In place of `AbortSignal.any`, which leaks. Node keeps a record of each call for as long as any of
// its sources lives. And it keeps the result for ever if that has a listener or a timeout, and leads
// back to a source, as the stack of an abort's reason does.
import { setMaxListeners } from 'node:events';

type Sources = (AbortSignal | undefined)[];

/** Aborts with the first of the sources, which hold it until then, or until `release`. */
export function joinSignals(given: Sources): { signal: AbortSignal; release(): void } {
  const sources = given.filter((source) => source !== undefined);
  const ended = sources.find(({ aborted }) => aborted);
  if (ended) return { signal: ended, release() {} };

  const joined = new AbortController();
  function release(): void {
    for (const source of sources) source.removeEventListener('abort', abort);
  }
  function abort(this: AbortSignal): void {
    release();
    joined.abort(this.reason);
  }
  setMaxListeners(0, joined.signal, ...sources);
  for (const source of sources) source.addEventListener('abort', abort);
  return { signal: joined.signal, release };
}

/**
 * Aborts with the first of `sources`, which hold it until then. So one of them must be sure to
 * abort, as a timeout is, or none may outlive the turn.
 */
export function anySignal(sources: Sources): AbortSignal {
  return joinSignals(sources).signal;
}

/** For sources that live long. They let go of the signal once `use` has ended. */
export async function withAnySignal<Result>(
  sources: Sources,
  use: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const { signal, release } = joinSignals(sources);
  try {
    return await use(signal);
  } finally {
    release();
  }
}
