import type { Turn } from './wire-turns.ts';

export const CACHE_MARK = { cache_control: { type: 'ephemeral' } } as const;

function marked({ role, content }: Turn): Turn {
  return { role, content: content.with(-1, { ...content.at(-1)!, ...CACHE_MARK }) };
}

/**
 * Marks where this request ends, for the next one, and where the last one ended: the service looks
 * only 20 blocks back from a mark, which one round of many calls can pass. With the system prompt's,
 * that makes three of the four marks allowed.
 */
export function withCacheMarks(turns: Turn[]): Turn[] {
  const recent = turns.length - 3;
  return turns.map((turn, index) =>
    index >= recent && turn.role === 'user' ? marked(turn) : turn,
  );
}
