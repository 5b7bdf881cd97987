// The two that write memories: the user through the book, and Belay as it learns.
import { Book } from './book.ts';
import { Keeper } from './keeper.ts';
import { Learner } from './learner.ts';
import type { MemoryParts } from './parts.ts';

export async function openWriters(
  parts: MemoryParts,
  changed: () => void,
): Promise<{ book: Book; learner: Learner }> {
  const keeper = new Keeper(await parts.store.memories.rows());
  const learner = new Learner(parts, keeper, changed);
  const stopLearning = (conversations: string[]): Promise<void> => learner.drop(conversations);
  return { learner, book: new Book(parts, keeper, { changed, stopLearning }) };
}
