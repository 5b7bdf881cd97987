import type { Command } from '../commands.ts';
import type { Host } from '../host.ts';
import { edit, forget, forgetAll } from './changes.ts';
import type { DraftTarget } from './drafts.ts';
import type { MemoryItem } from './items.ts';
import { meantBy } from './rows.ts';
import { turnMemory } from './switch.ts';

/** A row's command gets its item, and any others that are selected. A key binding gives none. */
async function editRow({ belay }: Host, item?: MemoryItem): Promise<void> {
  const memory = item?.row.memories?.[0];
  if (memory) await edit(await belay.memories.book(), memory);
}

async function forgetRows({ belay }: Host, item?: MemoryItem, all?: MemoryItem[]): Promise<void> {
  const selected = all?.map(({ row }) => row);
  if (item) await forget(await belay.memories.book(), meantBy(item.row, selected));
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
  'belay.memory.edit': editRow,
  'belay.memory.forget': forgetRows,
  'belay.memory.forgetAll': async ({ belay }) => forgetAll(await belay.memories.book()),
  'belay.memory.turnOn': (host) => turn(host, true),
  'belay.memory.turnOff': (host) => turn(host, false),

  'belay.memory.reviewDraft': async ({ memories }, id) => (await memories.drafts()).review(id),
  'belay.memory.acceptDraft': async ({ memories }, uri) => (await memories.drafts()).accept(uri),
  'belay.memory.rejectDraft': rejectDraft,
};
