import { Lists } from './lists.ts';
import { Table } from './table.ts';
import { hasUnspaced, pairs, scan, stems } from './terms.ts';

/** A posting is one number: a slot, and in the low byte the term's count there, in halves. */
const MAX_HALVES = 255;
const toPosting = (slot: number, halves: number): number =>
  (slot << 8) | Math.min(halves, MAX_HALVES);
const halvesOf = (posting: number): number => posting & MAX_HALVES;
export const slotOf = (posting: number): number => posting >>> 8;
export const countOf = (posting: number): number => halvesOf(posting) / 2;

/** Two of these, with different factors, stand for a word, so that it needs no string. */
function hash(text: string, start: number, end: number, factor: number): number {
  let value = factor;
  for (let at = start; at < end; at++) {
    value = Math.imul(value ^ text.charCodeAt(at), factor);
    value ^= value >>> 15;
  }
  return value;
}
const FIRST = 0x2c1b3c6d;
const SECOND = 0x297a2d39;

/** A Chinese term's character codes, the second being 0 for a lone one, or a stem's hashes. */
function keyOf(term: string): [number, number] {
  if (hasUnspaced(term)) return [term.charCodeAt(0), term.charCodeAt(1) || 0];
  return [hash(term, 0, term.length, FIRST), hash(term, 0, term.length, SECOND)];
}

/** The slots that are in both, with the lower count. */
function intersect(some: Uint32Array, others: Uint32Array): Uint32Array {
  const both = new Uint32Array(Math.min(some.length, others.length));
  let length = 0;
  for (let a = 0, b = 0; a < some.length && b < others.length;) {
    const lead = slotOf(some[a]!) - slotOf(others[b]!);
    if (lead === 0) both[length++] = Math.min(some[a]!, others[b]!);
    if (lead <= 0) a++;
    if (lead >= 0) b++;
  }
  return both.subarray(0, length);
}

/** For each term, the numbered slots that hold it, in rising order. */
export class Postings {
  readonly #lists = new Lists();
  readonly #listOfTerm = new Table();
  /** Each word is stemmed once. It leads into `#stemLists`: a count, then that many lists. */
  readonly #stemsOfWord = new Table();
  readonly #stemLists: number[] = [];

  /**
   * A long Chinese word is taken to be where all its pairs are, and a phrase where its words are.
   */
  of(term: string): Uint32Array {
    const pieces = hasUnspaced(term) ? pairs(term) : term.split(' ');
    if (pieces.length > 1) return pieces.map((piece) => this.of(piece)).reduce(intersect);
    const list = this.#listOfTerm.get(...keyOf(term));
    return list < 0 ? new Uint32Array() : this.#lists.read(list);
  }

  /** Counts `text` into `slot`, which is the highest so far, and gives its length in terms. */
  add(slot: number, text: string, weight: number): number {
    const posting = toPosting(slot, Math.ceil(weight * 2));
    let length = 0;
    scan(text, (start, end, isRun) => {
      if (isRun) length += this.#addRun(text, start, end, posting);
      else length += this.#addWord(text, start, end, posting);
    });
    return length;
  }

  /** A copy with each slot moved to `slots[slot]`, or dropped where that is negative. */
  renumbered(slots: Int32Array): Postings {
    const copy = new Postings();
    this.#listOfTerm.forEach((a, b, list) => {
      let into;
      for (const posting of this.#lists.read(list)) {
        const slot = slots[slotOf(posting)]!;
        if (slot < 0) continue;
        into ??= copy.#list(a, b);
        copy.#lists.push(into, toPosting(slot, halvesOf(posting)));
      }
    });
    return copy;
  }

  #addWord(text: string, start: number, end: number, posting: number): number {
    const a = hash(text, start, end, FIRST);
    const b = hash(text, start, end, SECOND);
    let place = this.#stemsOfWord.get(a, b);
    if (place < 0) {
      const lists = stems(text.slice(start, end)).map((term) => this.#list(...keyOf(term)));
      place = this.#stemLists.length;
      this.#stemLists.push(lists.length, ...lists);
      this.#stemsOfWord.add(a, b, place);
    }
    const count = this.#stemLists[place]!;
    for (let at = 1; at <= count; at++) this.#tally(this.#stemLists[place + at]!, posting);
    return count;
  }

  #addRun(text: string, start: number, end: number, posting: number): number {
    for (let at = start; at < end; at++) {
      const code = text.charCodeAt(at);
      this.#tally(this.#list(code, 0), posting);
      if (at > start) this.#tally(this.#list(text.charCodeAt(at - 1), code), posting);
    }
    return end - start;
  }

  #tally(list: number, posting: number): void {
    const last = this.#lists.last(list);
    const slot = slotOf(posting);
    if (last === 0 || slotOf(last) !== slot) this.#lists.push(list, posting);
    else this.#lists.replaceLast(list, toPosting(slot, halvesOf(last) + halvesOf(posting)));
  }

  #list(a: number, b: number): number {
    let list = this.#listOfTerm.get(a, b);
    if (list < 0) this.#listOfTerm.add(a, b, (list = this.#lists.create()));
    return list;
  }
}
