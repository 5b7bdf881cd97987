// An agent's text and thoughts on their way into the log. It may repeat a secret that it has read.
import type { Secrets } from '../safety/secrets/secrets.ts';
import type { MaskedStream } from '../safety/secrets/stream.ts';
import type { Journal } from '../store/journal.ts';

type Kind = 'text' | 'reasoning';

export class Words {
  readonly #journal: Journal;
  readonly #secrets: Secrets;
  #passage?: { type: Kind; masking: MaskedStream };
  /** Pieces that arrive together are masked and logged as one, which costs far less. */
  #arrived = '';

  constructor(journal: Journal, secrets: Secrets) {
    this.#journal = journal;
    this.#secrets = secrets;
  }

  add(type: Kind, piece: string): void {
    if (type !== this.#passage?.type) this.end();
    this.#passage ??= {
      type,
      masking: this.#secrets.stream((text) => this.#journal.append({ type, text })),
    };
    if (!this.#arrived) setImmediate(() => this.#passOn());
    this.#arrived += piece;
  }

  /** The passage is over, so its last word can no longer grow into a secret. */
  end(): void {
    this.#passOn();
    this.#passage?.masking.end();
    this.#passage = undefined;
  }

  #passOn(): void {
    this.#passage?.masking.write(this.#arrived);
    this.#arrived = '';
  }
}
