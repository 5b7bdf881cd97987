/** The cells of a list's record. Its last item is kept there, which spares a trip to memory. */
const START = 0;
const LENGTH = 1;
const LAST = 2;
const RECORD = 3;

function withRoom(array: Uint32Array, length: number): Uint32Array {
  if (length <= array.length) return array;
  const larger = new Uint32Array(Math.ceil(length * 1.5));
  larger.set(array);
  return larger;
}

/**
 * Many growing lists of numbers in one buffer. A million arrays would take several times the
 * memory, and keep the garbage collector busy. A list's room is its length, up to a power of two.
 */
export class Lists {
  #items: Uint32Array = new Uint32Array(16);
  #records: Uint32Array = new Uint32Array(16);
  /** By their size, the starts of rooms that lists have outgrown. */
  readonly #vacant = new Map<number, number[]>();
  #usedItems = 0;
  #usedRecords = 0;

  create(): number {
    this.#usedRecords += RECORD;
    this.#records = withRoom(this.#records, this.#usedRecords);
    return this.#usedRecords - RECORD;
  }

  /** A view, which holds until the next `push`. */
  read(list: number): Uint32Array {
    const start = this.#records[list + START]!;
    return this.#items.subarray(start, start + this.#records[list + LENGTH]!);
  }

  /** Zero if it is empty. */
  last(list: number): number {
    return this.#records[list + LAST]!;
  }

  replaceLast(list: number, item: number): void {
    this.#items[this.#records[list + START]! + this.#records[list + LENGTH]! - 1] = item;
    this.#records[list + LAST] = item;
  }

  push(list: number, item: number): void {
    const length = this.#records[list + LENGTH]!;
    const isFull = (length & (length - 1)) === 0;
    if (isFull) this.#move(list, length);
    this.#records[list + LENGTH] = length + 1;
    this.replaceLast(list, item);
  }

  #move(list: number, length: number): void {
    const from = this.#records[list + START]!;
    const to = this.#allot(2 * length || 1);
    this.#records[list + START] = to;
    if (length === 0) return;
    this.#items.copyWithin(to, from, from + length);
    if (!this.#vacant.has(length)) this.#vacant.set(length, []);
    this.#vacant.get(length)!.push(from);
  }

  #allot(size: number): number {
    const vacant = this.#vacant.get(size)?.pop();
    if (vacant !== undefined) return vacant;
    this.#usedItems += size;
    this.#items = withRoom(this.#items, this.#usedItems);
    return this.#usedItems - size;
  }
}
