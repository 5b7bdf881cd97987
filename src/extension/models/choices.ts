import type { Belay } from '../../belay.ts';
import type { ModelChoice } from '../../engine/conversation/model-choice.ts';
import type { WindowMemory } from '../memory.ts';
import { readableConfig } from '../readable-config.ts';

/** A pick is in the log as soon as a message follows it, so only recent ones matter. */
const MAX_PICKS = 50;

/** The models that the user has picked in this window. */
export class Choices {
  readonly #belay: Belay;
  readonly #memory: WindowMemory;

  constructor(belay: Belay, memory: WindowMemory) {
    this.#belay = belay;
    this.#memory = memory;
  }

  /** Undefined where the conversation goes on as its log says. */
  async toSend(conversation: string): Promise<ModelChoice | undefined> {
    const picks = this.#memory.get('picks');
    const own = picks.find((pick) => pick.conversation === conversation);
    if (own) return own.choice;
    // A new conversation starts with the last pick, unless the config has changed its model since.
    const last = picks.at(-1);
    if (!last || (await this.#belay.conversations.get(conversation))) return undefined;
    return last.instead === this.#configured() ? last.choice : undefined;
  }

  async of(conversation: string): Promise<ModelChoice> {
    const picked = await this.toSend(conversation);
    return picked ?? (await this.#belay.conversations.standing(conversation)).choice;
  }

  /** A running turn takes it up with its next request. */
  async set(conversation: string, choice: ModelChoice): Promise<void> {
    const others = this.#memory.get('picks').filter((pick) => pick.conversation !== conversation);
    const pick = { conversation, choice, instead: this.#configured() };
    this.#memory.set('picks', [...others, pick].slice(-MAX_PICKS));
    await this.#belay.conversations.choose(conversation, choice);
  }

  #configured(): string {
    const { provider, baseUrl, model, reasoning } = readableConfig(this.#belay) ?? {};
    return JSON.stringify([provider, baseUrl, model, reasoning]);
  }
}
