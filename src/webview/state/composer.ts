// What the user sends next.
import type { SafetyMode } from '../../engine/conversation/events.ts';
import type { Target } from '../../engine/conversation/hosts.ts';
import type { Problem } from '../../engine/conversation/messages.ts';
import type { Reasoning } from '../../engine/conversation/model-choice.ts';
import { MAX_IMAGE_MB, type Mode } from '../../engine/conversation/user-message.ts';
import { commandIn } from '../draft/commands.ts';
import { joined, Recall } from '../draft/recall.ts';
import { withoutMention } from '../draft/words.ts';
import { post } from '../host.ts';
import type { Handlers, MessageOf, ToHost } from '../protocol.ts';
import { type Chip, keyOf } from '../protocol/chips.ts';
import type { JsonOffer, Machine, Offered, ToComposer } from '../protocol/composer.ts';
import { imageUrl } from '../text/images.ts';
import { conversationHandlers, expectAnswer } from './conversation.ts';
import { closeHistory } from './history.ts';
import { Store } from './store.ts';

export interface ComposerState {
  draft: string;
  /** Set while the text is an earlier prompt. */
  recall?: Recall;
  completions?: ToComposer['completions'];
  chips: Chip[];
  /** By the keys of their chips. */
  thumbnails: Record<string, string | undefined>;
  offered: Offered;
  /** The user wants no JSON mode for the node that is offered. */
  declinesJson: boolean;
  mode: Mode;
  targets: Target[];
  machine?: Machine;
  model?: string;
  agent?: string;
  reasoning?: Reasoning;
  safety?: SafetyMode;
  /** Each step up asks for the focus. */
  focusRequests: number;
}

export const composer = new Store<ComposerState>({
  draft: '',
  chips: [],
  thumbnails: {},
  offered: { chips: [] },
  declinesJson: false,
  mode: 'agent',
  targets: [],
  focusRequests: 0,
});
let askedWord: string | undefined;
/** The text for which earlier prompts are on their way. */
let recallingFrom: string | undefined;
/** Files that are still being read. A message must not overtake them. */
const reading = new Set<Promise<unknown>>();
/** The messages that wait for those files. */
const heldBack: string[] = [];

export const composerHandlers: Handlers<ToComposer> = {
  draft: ({ text }) => composer.update({ draft: text }),
  unsent: ({ text }) => setDraft(joined(text, composer.state.draft)),
  submitted() {
    closeHistory();
    expectAnswer();
  },
  settings: ({ model, agent, reasoning, safety }) =>
    composer.update({ model, agent, reasoning, safety }),
  mode: ({ mode }) => composer.update({ mode }),
  machine: ({ machine }) => composer.update({ machine }),
  targets: ({ targets }) => composer.update({ targets }),
  chips({ chips }) {
    const kept = chips.map(keyOf).map((key) => [key, composer.state.thumbnails[key]]);
    composer.update({ chips, thumbnails: Object.fromEntries(kept) });
  },
  thumbnail: ({ key, image }) =>
    composer.update({ thumbnails: { ...composer.state.thumbnails, [key]: imageUrl(image) } }),
  offered({ offered }) {
    // It comes whenever the editor's caret has moved.
    if (JSON.stringify(offered) === JSON.stringify(composer.state.offered)) return;
    const isSameNode = JSON.stringify(offered.json) === JSON.stringify(composer.state.offered.json);
    composer.update({ offered, declinesJson: isSameNode && composer.state.declinesJson });
  },
  completions(completions) {
    if (completions.word === askedWord) composer.update({ completions });
  },
  prompts({ prompts }) {
    const { draft } = composer.state;
    if (recallingFrom === draft) walk(new Recall(draft, prompts), 1);
    recallingFrom = undefined;
  },
  focus: focusComposer,
};

export function focusComposer(): void {
  closeHistory();
  composer.update({ focusRequests: composer.state.focusRequests + 1 });
}

export function setDraft(text: string): void {
  composer.update({ draft: text });
  post({ type: 'draft', text: textToKeep() });
}

/** All that a reload must bring back. */
function textToKeep(): string {
  const { draft, recall } = composer.state;
  return joined(...heldBack, recall?.toKeep(draft) ?? draft);
}

/** Goes so many prompts further into the past. */
export function recallPrompt(count: number): void {
  const { recall, draft } = composer.state;
  if (recall) return walk(recall, count);
  recallingFrom = draft;
  post({ type: 'listPrompts' });
}

function walk(recall: Recall, count: number): void {
  const text = recall.step(composer.state.draft, count);
  composer.state.recall = recall.isBack ? undefined : recall;
  setDraft(text);
}

/** While the word grows, its list stays until the next has come, so that it does not flicker. */
export function askForCompletions(word: string | undefined): void {
  if (word === askedWord) return;
  if (word?.[0] !== askedWord?.[0]) composer.state.completions = undefined;
  askedWord = word;
  post({ type: 'complete', word });
}

export function removeChip(chip: Chip): void {
  post({ type: 'dropChip', key: keyOf(chip) });
  if (chip.mention) setDraft(withoutMention(composer.state.draft, chip.mention));
}

export function addCopy(file: File, label: string): void {
  const refuse = (code: Problem['code']): void =>
    void conversationHandlers.problem({ problem: { code, args: { label, limit: MAX_IMAGE_MB } } });
  if (file.size > MAX_IMAGE_MB * 1e6) return refuse('attach-large-image');
  const read = file.arrayBuffer().then(
    (buffer) => post({ type: 'addCopy', name: file.name, label, bytes: new Uint8Array(buffer) }),
    () => refuse('attach-failed'),
  );
  reading.add(read);
  void read.then(() => reading.delete(read));
}

/** What the editor offers and the message does not have yet. */
export function openOffers({ offered, chips }: ComposerState): Chip[] {
  const added = new Set(chips.map(keyOf));
  return offered.chips.filter((chip) => !added.has(keyOf(chip)));
}

/** Plan mode changes nothing, and a message that was put back brings its own node. */
export function jsonOffer({ offered, mode, chips }: ComposerState): JsonOffer | undefined {
  const hasNode = chips.some(({ source }) => source.kind === 'json');
  return mode === 'agent' && !hasNode ? offered.json : undefined;
}

export function canSend({ draft, chips }: ComposerState): boolean {
  return draft.trim() !== '' || chips.some(({ source }) => source.kind !== 'json');
}

/** Runs a command of the `/` list. */
export function runCommand(message: MessageOf<ToHost>): void {
  // A message that follows at once must know its mode, so as not to go as JSON.
  if (message.type === 'switchMode' && message.mode) composer.update({ mode: message.mode });
  post(message);
}

export function sendDraft(): void {
  if (reading.size === 0 && !canSend(composer.state)) return;
  const { draft, recall, declinesJson } = composer.state;
  const { command, rest: text = draft } = commandIn(draft) ?? {};
  const isMessage = !command || text !== '';
  if (isMessage) heldBack.push(text);
  composer.state.recall = undefined;
  setDraft(recall?.draft ?? '');

  if (command) runCommand(command.message);
  if (!isMessage) return;
  const json = declinesJson ? undefined : jsonOffer(composer.state);
  void Promise.all(reading).then(() => {
    heldBack.shift();
    post({ type: 'send', text, json, draft: textToKeep() });
  });
  expectAnswer();
}
