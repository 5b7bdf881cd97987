/** A walk through earlier prompts. As in a shell, changes to them last until it ends. */
export class Recall {
  readonly #originals: string[];
  readonly #texts: string[];
  #at = 0;

  /** `prompts` are newest first. */
  constructor(draft: string, prompts: string[]) {
    this.#originals = [draft, ...prompts.filter((prompt) => prompt !== draft)];
    this.#texts = [...this.#originals];
  }

  /** What the user was writing when they set out. */
  get draft(): string {
    return this.#texts[0] as string;
  }

  get isBack(): boolean {
    return this.#at === 0;
  }

  /** Leaves `shown`, goes so many prompts further into the past, and returns the text there. */
  step(shown: string, count: number): string {
    this.#texts[this.#at] = shown;
    this.#at = Math.min(Math.max(this.#at + count, 0), this.#texts.length - 1);
    return this.#texts[this.#at] as string;
  }

  isUntouched(shown: string): boolean {
    return shown === this.#originals[this.#at];
  }

  /** What a reload must bring back: the draft, and a prompt only if it has been changed. */
  toKeep(shown: string): string {
    return this.isUntouched(shown) ? this.draft : joined(shown, this.draft);
  }
}

export function joined(...texts: string[]): string {
  return texts.filter(Boolean).join('\n\n');
}
