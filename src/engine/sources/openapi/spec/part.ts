// Reads a document that may have anything anywhere, and knows where each part of it stands.
import { isObject } from '../../../is-object.ts';
import { stepsOf, targetOf } from '../../../tools/schema/pointer.ts';

const MAX_HOPS = 20;
const MAX_TEXT = 2000;

export interface Reading {
  root: unknown;
  complain(path: string[], message: string, mild?: true): void;
}

export class Part {
  readonly value: unknown;
  readonly path: string[];
  readonly #reading: Reading;

  constructor(reading: Reading, value: unknown, path: string[] = []) {
    this.#reading = reading;
    this.value = value;
    this.path = path;
  }

  get object(): Record<string, unknown> {
    return isObject(this.value) ? this.value : {};
  }

  get text(): string {
    const isText = typeof this.value === 'string' || typeof this.value === 'number';
    return isText ? String(this.value).slice(0, MAX_TEXT).trim().toWellFormed() : '';
  }

  get isTrue(): boolean {
    return this.value === true || this.value === 'true';
  }

  get(key: string): Part {
    return new Part(this.#reading, this.object[key], [...this.path, key]);
  }

  /** The members of an object or a list. */
  entries(): [string, Part][] {
    if (typeof this.value !== 'object' || !this.value) return [];
    return Object.entries(this.value).map(([key, value]) => [
      key,
      new Part(this.#reading, value, [...this.path, key]),
    ]);
  }

  items(): Part[] {
    return this.entries().map(([, part]) => part);
  }

  complain(message: string, mild?: true): void {
    this.#reading.complain(this.path, message, mild);
  }

  /**
   * What `reference`, which stands in this part, points at. Empty if that is not in the document.
   */
  follow(reference: string): Part {
    const target = targetOf(this.#reading.root, reference);
    if (target === undefined) {
      const why = reference.startsWith('#')
        ? 'points at nothing'
        : 'is not followed, since it leaves this file. Bundle the spec into one';
      this.complain(`The reference "${reference.slice(0, 200)}" ${why}.`);
    }
    return new Part(this.#reading, target ?? null, stepsOf(reference));
  }

  /** Itself, unless it is a reference. */
  resolved(hops = 0): Part {
    const { $ref } = this.object;
    if (typeof $ref !== 'string') return this;
    if (hops < MAX_HOPS) {
      const target = this.get('$ref').follow($ref);
      return target.resolved(hops + 1);
    }
    this.complain('These references go round in a circle.');
    return new Part(this.#reading, null, this.path);
  }
}
