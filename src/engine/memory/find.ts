import type { Memory } from './types.ts';

const folded = (text: string): string => text.normalize('NFKC').toLowerCase();

function searchable({ text, scope, record }: Memory): string {
  return folded([text, scope.kind === 'host' ? scope.host : '', record?.topic].join('\n'));
}

/**
 * Those that hold every word. Unlike recall it ranks and stems nothing: who looks for something to
 * forget must be shown all that has it.
 */
export function findMemories(memories: Memory[], query: string): Memory[] {
  const words = folded(query).match(/\S+/g);
  if (!words) return memories;
  return memories.filter((memory) => {
    const text = searchable(memory);
    return words.every((word) => text.includes(word));
  });
}
