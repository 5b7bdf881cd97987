import { replaces } from './contradiction.ts';
import type { MemoryScope } from '../conversation/memories.ts';
import { idOf, type Keeper, type Origin } from './keeper.ts';
import { isAlike } from './likeness.ts';

export interface Fact {
  text: string;
  scope: MemoryScope;
  /** `user` if these are the user's own words. */
  author: 'user' | 'model';
  /** The id of a fact that the model takes it to contradict. */
  outdates?: string;
}

/** What the model concludes never replaces what the user has said. */
export async function learnFact(
  keeper: Keeper,
  { outdates, ...fact }: Fact,
  origin: Origin,
): Promise<void> {
  const { text, scope, author } = fact;
  const known = await keeper.rows.find({ scopes: [scope], kind: 'fact' });
  const old = known.filter((each) => {
    if (each.id !== outdates) return replaces(text, each.text);
    // A weak model names a number at random, and the user's words must not be lost to that.
    return author !== 'user' || isAlike(text, each.text) || replaces(text, each.text);
  });
  if (author !== 'user' && old.some((each) => each.author === 'user')) return;
  const id = idOf('fact', scope, text);
  await keeper.teach({ ...fact, id, kind: 'fact' }, origin);
  await keeper.rows.remove(old.map((each) => each.id).filter((each) => each !== id));
}
