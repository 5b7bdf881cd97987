/** Aborts when the process is told to end. The same signal again then ends it at once. */
export function endSignal(): AbortSignal {
  const ending = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => ending.abort());
  return ending.signal;
}
