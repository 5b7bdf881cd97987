/** Runs `work`. If the signal fires first, this runs `stop` and rejects, whatever `work` does. */
export async function stoppable<T>(
  signal: AbortSignal,
  work: () => Promise<T>,
  stop?: () => Promise<void>,
): Promise<T> {
  signal.throwIfAborted();
  const aborted = Promise.withResolvers<never>();
  const onAbort = (): void => aborted.reject(signal.reason);
  signal.addEventListener('abort', onAbort);
  try {
    return await Promise.race([aborted.promise, work()]);
  } finally {
    signal.removeEventListener('abort', onAbort);
    // If a database cannot be reached to stop a query, its own time limit does so.
    if (signal.aborted) await stop?.().catch(() => {});
  }
}
