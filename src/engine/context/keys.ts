// What the keys of front matter mean, for skills and for rules.
import picomatch from 'picomatch';
import * as z from 'zod';
import { errorText } from '../conversation/messages.ts';
import { list } from '../safety/list.ts';
import { type Entry, INCLUSIONS, LineError, type Pattern, TIERS } from './entry.ts';
import { type FrontMatter, frontMatter, plainKey } from './front-matter.ts';

const MAX_NAME = 200;
const MAX_DESCRIPTION = 1024;
const MAX_ITEMS = 200;
const MAX_PATTERN = 1000;
const STANDARD_NAME = /^[a-z\d]+(-[a-z\d]+)*$/;
const PRIORITIES: Record<string, number> = { high: 1, medium: 0, normal: 0, low: -1 };
/** They mean something to other agents or to people. `allowed-tools` grants nothing here. */
const IGNORED = list(`license compatibility metadata allowed-tools version author title homepage
  model argument-hint user-invocable context agent hooks`).map(plainKey);

const text = z
  .string('expected text')
  .transform((value) => value.replace(/\s+/g, ' ').trim())
  .pipe(z.string().min(1));
const name = text.pipe(z.string().max(MAX_NAME));
const source = z.string().max(MAX_PATTERN);

function oneOf<const Names extends readonly string[]>(names: Names): z.ZodType<Names[number]> {
  const meant = (value: unknown): unknown =>
    names.find((each) => plainKey(each) === plainKey(String(value).trim()));
  return z.preprocess(meant, z.enum(names, `expected one of ${names.join(', ')}`));
}

/** One text stands for a list too, cut at `separator` if there is one. */
function listOf<Item>(item: z.ZodType<Item>, separator?: RegExp): z.ZodType<Item[]> {
  const cut = (value: string): string[] => (separator ? value.split(separator) : [value]);
  return z.preprocess(
    (value) => (typeof value === 'string' ? cut(value).filter((each) => each.trim()) : value),
    z.array(item, 'expected a list').max(MAX_ITEMS),
  );
}

/** Chinese commas do not part the items of a YAML list, though they are meant to. */
const names = listOf(name, /,/)
  .transform((items) => items.flatMap((item) => item.split(/ ?[，、] ?/)).filter(Boolean))
  .default([]);
const match = z.strictObject(
  { keywords: names, patterns: listOf(source).default([]), mode: oneOf(['any', 'all']).optional() },
  'expected keywords, patterns and mode',
);
const dependencies = z.strictObject({ skills: names, tools: names }, 'expected skills and tools');
const reference = z.preprocess(
  (value) => (typeof value === 'string' ? { path: value } : value),
  z.object({ path: source, description: text.optional() }),
);
const referenceList = listOf(reference);
/** Not cut at the commas of `*.{ts,tsx}`. */
const globList = listOf(source, /,(?![^{]{0,200}\})/);
const tier = oneOf(TIERS);
const inclusion = oneOf(INCLUSIONS);
const priority = z.preprocess(
  (value) => PRIORITIES[String(value).toLowerCase()] ?? Number(value),
  z.number('expected a number, high, medium or low'),
);
const flag = oneOf(['true', 'false', 'yes', 'no']).transform((word) => /true|yes/.test(word));

/** Hands out the values, and keeps account of their mistakes. */
class Keys {
  readonly front: FrontMatter;
  readonly #entry: Entry;
  readonly #known = new Set(IGNORED);

  constructor(front: FrontMatter, entry: Entry) {
    this.front = front;
    this.#entry = entry;
  }

  warn(line: number, message: string): void {
    this.#entry.mistakes.push({ file: this.#entry.path, line, message, mild: true });
  }

  /** Other agents have keys of the same names, so a skill loads without a value that does not fit. */
  optional<Value>(key: string, schema: z.ZodType<Value>): Value | undefined {
    try {
      return this.deciding(key, schema);
    } catch (error) {
      this.warn(this.front.lineOf(key), `${errorText(error)} It is ignored.`);
      return undefined;
    }
  }

  /** For a key that decides when the text is sent, where a guess would send it at the wrong time. */
  deciding<Value>(key: string, schema: z.ZodType<Value>): Value | undefined {
    this.#known.add(plainKey(key));
    const given = this.front.data[plainKey(key)];
    if (given === undefined) return undefined;
    const { data, error } = schema.safeParse(given);
    const [issue] = error?.issues ?? [];
    if (!issue) return data;
    const steps = [key, ...issue.path.filter((step) => typeof step === 'string')];
    const line = this.front.lineOf(key, steps[1] && `${steps[1]}:`);
    throw new LineError(line, `${steps.join('.')}: ${issue.message}.`);
  }

  warnOfUnknown(): void {
    for (const key of Object.keys(this.front.data).filter((each) => !this.#known.has(each))) {
      const written = this.front.spellingOf(key);
      this.warn(
        this.front.lineOf(key),
        `Belay does not know the key "${written}", and ignores it.`,
      );
    }
  }
}

function regexOf(written: string): RegExp {
  // Between double quotes, YAML makes a backspace of \b.
  const given = written.replaceAll('\b', '\\b').replace(/^\(\?i\)/, '');
  const [, inner = given, flags = ''] = /^\/(.+)\/([gimsu]*)$/s.exec(given) ?? [];
  const unicode = /\\[pu]\{/i.test(inner) ? 'u' : '';
  return new RegExp(inner, [...new Set(`i${unicode}${flags.replace('g', '')}`)].join(''));
}

/** A bare name is found at any depth. */
function globOf(written: string): RegExp {
  const glob = written
    .replace(/^!/, '')
    .replace(/^\.?\//, './')
    .replace(/\/$/, '/**');
  return picomatch.makeRe(glob.includes('/') ? glob : `**/${glob}`, { dot: true, nocase: true });
}

function patternsOf(texts: string[], key: string, { front }: Keys, compile = regexOf): Pattern[] {
  return texts.map((each) => {
    const line = front.lineOf(key, each);
    try {
      return { text: each, regex: compile(each), line };
    } catch (error) {
      throw new LineError(line, `${errorText(error)}.`);
    }
  });
}

function skillKeys(keys: Keys, entry: Entry): Partial<Entry> {
  const { front } = keys;
  const given = keys.deciding('match', match);
  const patterns = patternsOf(given?.patterns ?? [], 'patterns', keys);
  const hasTrigger = given && given.keywords.length + patterns.length > 0;
  const needs = keys.optional('dependencies', dependencies);
  const references = keys.optional('references', referenceList) ?? [];
  return {
    id: keys.optional('id', name) ?? (STANDARD_NAME.test(entry.name) ? entry.name : entry.id),
    applies: keys.deciding('skillType', tier) ?? 'implementation',
    byHand: keys.deciding('disable-model-invocation', flag) ?? false,
    ...(hasTrigger && { trigger: { ...given, patterns, mode: given.mode ?? 'any' } }),
    ...(needs && { needs: { ...needs, line: front.lineOf('dependencies') } }),
    references: references.map((each) => ({
      ...each,
      line: front.lineOf('references', each.path),
    })),
  };
}

function ruleKeys(keys: Keys): Partial<Entry> {
  const given = keys.deciding('fileMatchPattern', globList) ?? [];
  const texts = given.map((each) => each.trim());
  const globs = patternsOf(texts, 'fileMatchPattern', keys, globOf);
  const usual = globs.length > 0 ? 'fileMatch' : 'always';
  const applies = keys.deciding('inclusion', inclusion) ?? usual;
  if (applies === 'fileMatch' && globs.length === 0) {
    throw new LineError(keys.front.lineOf('inclusion'), 'fileMatch needs a fileMatchPattern.');
  }
  return { applies, globs, byHand: applies === 'manual' };
}

/** Throws a `LineError` if the file cannot be used. */
export function withKeys(plain: Entry): Entry {
  const front = frontMatter(plain.body);
  if (!front) return plain;
  const entry: Entry = { ...plain, body: front.body, bodyLine: front.bodyLine, mistakes: [] };
  const keys = new Keys(front, entry);
  for (const line of front.repaired) {
    keys.warn(line, 'This line is not YAML. Belay reads it all the same, but other tools may not.');
  }
  entry.name = keys.optional('name', name) ?? entry.name;
  entry.description = keys.optional('description', text)?.slice(0, MAX_DESCRIPTION) ?? '';
  entry.category = keys.optional('category', name);
  entry.tags = keys.optional('tags', names) ?? [];
  entry.priority = keys.optional('priority', priority) ?? 0;
  Object.assign(entry, entry.kind === 'skill' ? skillKeys(keys, entry) : ruleKeys(keys));
  keys.warnOfUnknown();
  return entry;
}
