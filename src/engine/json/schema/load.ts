// Gathers a file's schemas and all that they refer to.
import { basename } from 'node:path';
import { dereference, type Schema } from '@cfworker/json-schema';
import { errorText, ProblemError } from '../../conversation/messages.ts';
import { dataOf, JsonError, parse } from '../document.ts';
import { modernise, withPlainReferences } from './dialects.ts';
import { dropMalformed } from './keywords.ts';

const MAX_DOCUMENTS = 200;

export type Lookup = Record<string, Schema | boolean>;

export interface Schemas {
  /** All of them apply. */
  roots: Schema[];
  /** Every part of every document, by URL. */
  lookup: Lookup;
  /** What goes unchecked, and why. */
  gaps: { schema: string; why: string }[];
}

/** The text at a URL. Rejects with the reason if it cannot or must not be had. */
export type ReadSchema = (url: string) => Promise<string>;

class Loader {
  readonly lookup: Lookup = Object.create(null);
  readonly gaps: Schemas['gaps'] = [];
  readonly #read: ReadSchema;
  readonly #documents = new Map<string, Schema | undefined>();
  /** The parts with a `$ref`, and where the document of each came from. */
  readonly #referrers: [part: Schema, source: string][] = [];

  constructor(read: ReadSchema) {
    this.#read = read;
  }

  #add(given: unknown, source: string): Schema {
    const schema = withPlainReferences(given);
    const skip = (part: string, why: string): unknown =>
      this.gaps.push({ schema: source, why: `Only its ${part} is skipped, as ${why}.` });
    dropMalformed(schema, (pointer, what) => skip(`part ${pointer}`, `it is not ${what}`));
    const parts = dereference(schema, undefined, new URL(source));
    for (const part of new Set(Object.values(parts))) {
      if (typeof part === 'boolean') continue;
      modernise(part, (pattern) => skip(`pattern ${pattern}`, 'JavaScript cannot read it'));
      if (typeof part.$ref === 'string') this.#referrers.push([part, source]);
    }
    Object.assign(this.lookup, parts);
    return schema;
  }

  /** Undefined, with a gap, if it cannot be had. With `given`, nothing is read. */
  async partAt(
    reference: string,
    base: string,
    given?: object,
  ): Promise<Schema | boolean | undefined> {
    const [url = '', fragment] = (URL.parse(reference, base)?.href ?? reference).split('#');
    if (!this.#documents.has(url)) this.#documents.set(url, await this.#load(url, given));
    const document = this.#documents.get(url);
    if (document === undefined || !fragment) return document;
    const part = this.lookup[`${document.__absolute_uri__}#${fragment}`];
    if (part === undefined) this.gaps.push({ schema: reference, why: 'There is no such part.' });
    return part;
  }

  async followReferences(): Promise<void> {
    // The list grows as documents come in.
    for (const [{ $ref = '', __absolute_ref__: url = $ref }, source] of this.#referrers) {
      // Relative to where it lies, as in VS Code: its `$id` is seldom a place to be had.
      this.lookup[url] ??= (await this.partAt($ref, source)) ?? true;
    }
  }

  async #load(url: string, given?: object): Promise<Schema | undefined> {
    try {
      if (this.#documents.size >= MAX_DOCUMENTS) throw new Error('There are too many schemas.');
      return this.#add(given ?? dataOf(parse(await this.#read(url))), url);
    } catch (error) {
      // A mistake in a schema is soon mended, and no reason to do without the check.
      if (error instanceof JsonError) {
        const args = { file: decodeURIComponent(basename(url)), line: error.line };
        throw new ProblemError({ code: 'json-broken', args, detail: error.message });
      }
      this.gaps.push({ schema: url, why: errorText(error) });
      return undefined;
    }
  }
}

/** `given` are schemas, or references from the file at the URL `base`. */
export async function loadSchemas(
  given: (string | object)[],
  base: string,
  read: ReadSchema,
): Promise<Schemas> {
  const loader = new Loader(read);
  const roots: Schema[] = [];
  for (const [index, each] of given.entries()) {
    const root =
      typeof each === 'string'
        ? await loader.partAt(each, base)
        : await loader.partAt(`?schema=${index}`, base, each);
    if (root && root !== true) roots.push(root);
  }
  await loader.followReferences();
  return { roots, lookup: loader.lookup, gaps: loader.gaps };
}
