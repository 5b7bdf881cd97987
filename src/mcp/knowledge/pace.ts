import { setImmediate as nextTurn } from 'node:timers/promises';

/** How long work in the background may keep a handshake waiting. */
const SLICE_MS = 10;

/** Hands out `items`, letting other work in now and then, and no more once `signal` aborts. */
export async function* paced<Item>(
  items: Iterable<Item>,
  signal: AbortSignal,
): AsyncIterable<Item> {
  let sliceEnd = performance.now() + SLICE_MS;
  for (const item of items) {
    yield item;
    if (performance.now() < sliceEnd) continue;
    await nextTurn();
    if (signal.aborted) return;
    sliceEnd = performance.now() + SLICE_MS;
  }
}
