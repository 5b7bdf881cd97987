import { hasUnspaced, stems, words } from './terms.ts';

/** A posting is one number: the slot of a text, and below it the term's count there, in halves. */
const COUNTS = 256;

export const slotOf = (posting: number): number => (posting - (posting & 255)) / COUNTS;
export const countOf = (posting: number): number => (posting & 255) / 2;

function tally(list: number[], slot: number, halves: number): void {
  const last = list.length - 1;
  const first = slot * COUNTS;
  if (last >= 0 && list[last]! >= first) list[last] = Math.min(list[last]! + halves, first + 255);
  else list.push(first + Math.min(halves, 255));
}

/** Chinese terms are kept by their character codes, which spares a string for each pair. */
const codeOf = (run: string, at: number, length: number): number =>
  length === 1 ? run.charCodeAt(at) : (run.charCodeAt(at) << 16) | run.charCodeAt(at + 1);

/** For each term, the numbered slots that hold it, in rising order. */
export class Postings {
  readonly #lists = new Map<string | number, number[]>();
  /** The lists of each word as it was written, since stemming is most of the work. */
  readonly #listsOfWord = new Map<string, number[][]>();

  of(term: string): readonly number[] {
    return this.#lists.get(hasUnspaced(term) ? codeOf(term, 0, term.length) : term) ?? [];
  }

  /** Counts `text` into `slot`, which is the highest so far, and gives its length in words. */
  add(slot: number, text: string, weight: number): number {
    const halves = Math.ceil(weight * 2);
    let length = 0;
    for (const word of words(text)) {
      const lists = this.#listsOfWord.get(word) ?? this.#learn(word);
      if (lists) for (const list of lists) tally(list, slot, halves);
      else this.#addRun(slot, word, halves);
      length += lists ? lists.length : word.length;
    }
    return length;
  }

  /** Moves each slot to `slots[slot]`, or drops it where that is -1. */
  renumber(slots: number[]): void {
    this.#listsOfWord.clear();
    for (const [term, list] of this.#lists) {
      const kept = list
        .filter((posting) => slots[slotOf(posting)]! >= 0)
        .map((posting) => slots[slotOf(posting)]! * COUNTS + (posting & 255));
      if (kept.length > 0) this.#lists.set(term, kept);
      else this.#lists.delete(term);
    }
  }

  #learn(word: string): number[][] | undefined {
    if (hasUnspaced(word)) return undefined;
    const lists = stems(word).map((term) => this.#list(term));
    this.#listsOfWord.set(word, lists);
    return lists;
  }

  #addRun(slot: number, run: string, halves: number): void {
    for (let at = 0; at < run.length; at++) {
      tally(this.#list(codeOf(run, at, 1)), slot, halves);
      if (at > 0) tally(this.#list(codeOf(run, at - 1, 2)), slot, halves);
    }
  }

  #list(term: string | number): number[] {
    let list = this.#lists.get(term);
    if (!list) this.#lists.set(term, (list = []));
    return list;
  }
}
