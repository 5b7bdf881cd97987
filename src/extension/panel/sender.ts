import { randomUUID } from 'node:crypto';
import type { Target } from '../../engine/conversation/hosts.ts';
import type { Mode, UserMessage } from '../../engine/conversation/user-message.ts';
import { joined } from '../../webview/draft/recall.ts';
import type { FromComposer } from '../../webview/protocol/composer.ts';
import type { Chips } from '../context/chips.ts';
import type { Offers } from '../context/offers.ts';
import type { Choices } from '../models/choices.ts';
import { holdOutgoing, releaseOutgoing } from './outbox.ts';
import type { PanelParts, Surface } from './parts.ts';
import type { Targets } from './targets.ts';

/** What a message is made from, beside its text. */
interface ComposerParts {
  chips: Chips;
  targets: Targets;
  choices: Choices;
  offers: Offers;
  /** The id of the conversation that a message would go to. */
  shown(): string;
  /** A message is stored in that conversation. */
  onSent(): void;
}

/** Where a message goes, as of the moment when the user sent it. */
interface Aim {
  conversation: string;
  picks: Target[];
  mode: Mode | undefined;
}

/** Gets a composer's messages into their conversations, or else back into the composer. */
export class Sender {
  readonly #parts: PanelParts;
  readonly #surface: Surface;
  readonly #composer: ComposerParts;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(parts: PanelParts, surface: Surface, composer: ComposerParts) {
    this.#parts = parts;
    this.#surface = surface;
    this.#composer = composer;
  }

  /** A message must overtake neither an earlier one nor the file that was pasted before it. */
  inOrder(step: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(step);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** Sends a message that the user has not typed. */
  submit(message: UserMessage): Promise<void> {
    const aim = this.#aimNow();
    this.#surface.post({ type: 'submitted' });
    return this.inOrder(() => this.#deliver(message, aim));
  }

  /** Sends what the user has typed, with the chips. */
  async send({ text, json: label, draft }: FromComposer['send']): Promise<void> {
    const { memory } = this.#parts;
    const { chips, offers } = this.#composer;
    const aim = this.#aimNow();
    const outgoing = { key: randomUUID(), conversation: aim.conversation, text, chips: [] };
    holdOutgoing(memory, outgoing);
    memory.set('draft', draft);

    const deliver = async (message: UserMessage): Promise<void> => {
      const json = label ? await offers.jsonTarget(label) : message.json;
      await this.#deliver({ ...message, json, idempotencyKey: outgoing.key }, aim);
    };
    try {
      await this.inOrder(() => {
        // Only now are they all there, and about to leave the composer too.
        holdOutgoing(memory, { ...outgoing, chips: memory.get('chips') });
        return chips.sendWith(text, deliver);
      });
    } catch (error) {
      this.#surface.report(error);
      this.putBack(text);
    } finally {
      releaseOutgoing(memory, outgoing);
    }
  }

  /** Before what the user has written since. */
  putBack(text: string): void {
    const { memory } = this.#parts;
    // The page does the same, but it may be gone.
    memory.set('draft', joined(text, memory.get('draft')));
    this.#surface.post({ type: 'unsent', text });
  }

  #aimNow(): Aim {
    const { shown, targets } = this.#composer;
    return { conversation: shown(), picks: targets.current, mode: this.#parts.memory.get('mode') };
  }

  async #deliver({ text, ...options }: UserMessage, aim: Aim): Promise<void> {
    const { belay, turns } = this.#parts;
    const { targets: picker, choices, shown, onSent } = this.#composer;
    const { conversation, picks } = aim;
    const targets = options.targets ?? (await picker.resolve(picks));
    const mode = options.mode ?? aim.mode;
    const choice = await choices.toSend(conversation);
    await belay.conversations.send(conversation, text, { ...options, targets, mode, choice });
    turns.watch(conversation).catch(this.#surface.report);

    // The user may have moved on while the message was being stored.
    if (shown() !== conversation) return;
    if (!options.targets && picker.current === picks) picker.set(targets);
    onSent();
  }
}
