// What Belay has learned, as the log and the panel know it.

export const MEMORY_KINDS = ['experience', 'environment', 'fact', 'procedure'] as const;
export type MemoryKind = (typeof MEMORY_KINDS)[number];

/** A memory is recalled only there. */
export type MemoryScope =
  { kind: 'user' } | { kind: 'workspace'; folder: string } | { kind: 'host'; host: string };

/** A memory as the model was told it. */
export interface Recalled {
  id: string;
  kind: MemoryKind;
  scope: MemoryScope;
  text: string;
}

export function recallText(items: Recalled[]): string {
  return items.map(({ text }) => text).join('\n');
}
