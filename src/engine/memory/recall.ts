// Which of the memories that were found the model is told, and in what words.
import { lineOf, type Recalled, recallText } from '../conversation/memories.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import { clip } from '../sources/files/lines.ts';
import type { Journal } from '../store/journal.ts';
import type { StoredMemory } from '../store/memory-rows.ts';
import { holdsSecret } from './text.ts';

/** 400 tokens at 2.5 bytes each, which is fewer than Chinese or a command line takes. */
const MAX_BYTES = 1000;

const fits = (items: Recalled[]): boolean => Buffer.byteLength(recallText(items)) <= MAX_BYTES;

function recalledOf(
  { id, kind, scope, text, at, worked, failed }: StoredMemory,
  length = text.length,
): Recalled {
  const day = new Date(at).toISOString().slice(0, 10);
  const record = kind === 'experience' ? `worked ${worked}/${worked + failed}, ` : '';
  return { id, kind, scope, text: `${clip(text, length)} (${record}${day})` };
}

function shortened(memory: StoredMemory): Recalled {
  let length = memory.text.length;
  while (length > 20 && !fits([recalledOf(memory, length)])) length -= 10;
  return recalledOf(memory, length);
}

/** Says whether the model still has a memory before it: as it was recalled, or as it was taught. */
function knownIn(
  { events, request }: Journal,
  conversation: string,
): (memory: StoredMemory) => boolean {
  const lastRound = events.findLast(({ type }) => type === 'round')?.seq ?? 0;
  const summaries = events.flatMap((event) => (event.type === 'compaction' && event.summary) || []);
  const summedUpAt = events[(summaries.at(-1)?.upTo ?? 0) - 1]?.at ?? 0;
  const recalls = events.filter((event) => event.type === 'recall');
  const isSent = (item: Recalled): boolean =>
    request.messages.some(({ role, text }) => role === 'user' && text.includes(lineOf(item)));
  return (memory) => {
    if (memory.conversation === conversation && memory.at > summedUpAt) return true;
    return recalls.some(({ seq, items }) =>
      items.some((item) => item.id === memory.id && (seq > lastRound || isSent(item))),
    );
  };
}

export function itemsFor(
  found: StoredMemory[],
  journal: Journal,
  conversation: string,
  secrets: Secrets,
): Recalled[] {
  const isKnown = knownIn(journal, conversation);
  const items: Recalled[] = [];
  for (const memory of found) {
    // A value may have become a secret after it was learned.
    if (isKnown(memory) || holdsSecret(memory.text, secrets)) continue;
    const item = items.length === 0 ? shortened(memory) : recalledOf(memory);
    if (fits([...items, item])) items.push(item);
  }
  return items;
}
