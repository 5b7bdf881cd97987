import type { Command } from '../commands.ts';
import type { Host } from '../host.ts';
import { edit, forget, forgetAll } from './changes.ts';
import type { DraftTarget } from './drafts.ts';
import type { MemoryItem } from './items.ts';
import { turnMemory } from './switch.ts';

async function editChosen({ belay, memories }: Host, item?: MemoryItem): Promise<void> {
  const [{ row } = {}] = (await memories.tree()).chosen(item);
  const memory = row?.role === 'memory' ? row.memories?.[0] : undefined;
  if (memory) await edit(await belay.memories.book(), memory);
}

async function forgetChosen(host: Host, item?: MemoryItem, all?: MemoryItem[]): Promise<void> {
  const chosen = (await host.memories.tree()).chosen(item, all);
  // A group can be selected together with its rows.
  const memories = new Set(chosen.flatMap(({ row }) => row.memories ?? []));
  await forget(await host.belay.memories.book(), [...memories]);
}

async function turn({ belay, memories }: Host, isOn: boolean): Promise<void> {
  await turnMemory(belay, isOn);
  (await memories.tree()).refresh();
}

async function rejectDraft({ memories }: Host, given: DraftTarget | MemoryItem): Promise<void> {
  const target = typeof given === 'object' && 'row' in given ? given.row.draft?.id : given;
  await (await memories.drafts()).reject(target);
}

export const MEMORY_COMMANDS: Record<string, Command> = {
  'belay.memory.find': async ({ memories }) => (await memories.tree()).find(),
  'belay.memory.showAll': async ({ memories }) => (await memories.tree()).narrow(''),
  'belay.memory.showMore': async ({ memories }, group) => (await memories.tree()).showMore(group),
  'belay.memory.refresh': async ({ memories }) => (await memories.tree()).refresh(),
  'belay.memory.openSource': ({ panels }, id) => panels.sidebar.history.lookAt(id),
  'belay.memory.edit': editChosen,
  'belay.memory.forget': forgetChosen,
  'belay.memory.forgetAll': async ({ belay }) => forgetAll(await belay.memories.book()),
  'belay.memory.turnOn': (host) => turn(host, true),
  'belay.memory.turnOff': (host) => turn(host, false),

  'belay.memory.reviewDraft': async ({ memories }, id) => (await memories.drafts()).review(id),
  'belay.memory.acceptDraft': async ({ memories }, uri) => (await memories.drafts()).accept(uri),
  'belay.memory.rejectDraft': rejectDraft,
};
