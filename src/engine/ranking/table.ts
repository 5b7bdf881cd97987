/** An entry's cells: the two halves of its key, and its value plus one, so that zero is vacant. */
const ENTRY = 3;

/**
 * A map from two integers to a natural number. A large `Map` goes to memory four times as often.
 */
export class Table {
  #cells = new Int32Array(64 * ENTRY);
  #mask = 63;
  #size = 0;

  /** -1 if there is none. */
  get(a: number, b: number): number {
    return this.#cells[this.#find(a, b) + 2]! - 1;
  }

  /** The key must be new. */
  add(a: number, b: number, value: number): void {
    if (++this.#size > 0.7 * this.#mask) this.#grow();
    this.#put(a, b, value);
  }

  forEach(visit: (a: number, b: number, value: number) => void, cells = this.#cells): void {
    for (let at = 0; at < cells.length; at += ENTRY) {
      if (cells[at + 2] !== 0) visit(cells[at]!, cells[at + 1]!, cells[at + 2]! - 1);
    }
  }

  #put(a: number, b: number, value: number): void {
    const at = this.#find(a, b);
    this.#cells[at] = a;
    this.#cells[at + 1] = b;
    this.#cells[at + 2] = value + 1;
  }

  #find(a: number, b: number): number {
    const cells = this.#cells;
    const mixed = Math.imul(Math.imul(a, 0x85ebca6b) ^ b, 0x9e3779b1);
    for (let place = mixed ^ (mixed >>> 15); ; place++) {
      const at = (place & this.#mask) * ENTRY;
      if (cells[at + 2] === 0 || (cells[at] === a && cells[at + 1] === b)) return at;
    }
  }

  #grow(): void {
    const old = this.#cells;
    this.#cells = new Int32Array(2 * old.length);
    this.#mask = 2 * this.#mask + 1;
    this.forEach((a, b, value) => this.#put(a, b, value), old);
  }
}
