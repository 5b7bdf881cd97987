// A list of named services in every config. A mistake takes down its own entry, and nothing else.
import type { ZodType } from 'zod';
import { isObject } from '../is-object.ts';
import { configMistake, mistakesIn } from './jsonc-file.ts';
import type { Origin, Section } from './section.ts';
import type { TrustEntry } from './trust.ts';

const MAX_ENTRIES = 100;

interface Named {
  name: string;
  disabled?: boolean;
}

export interface Listed<Entry> {
  name: string;
  /** The file or the settings that it stands in. */
  file: string;
  line?: number;
  /** What its relative paths start from. */
  base?: string;
  fromProject: boolean;
  entry: Entry;
  /** Why it cannot be used. */
  mistake?: string;
}

export interface List<Entry> {
  key: string;
  /** What one entry is, such as `API`. */
  noun: string;
  schema: ZodType<Entry>;
  /** What only a disabled entry may lack. */
  needs: { key: keyof Entry & string; message: string };
  /** What still counts of an entry with a mistake. */
  salvage?(given: Record<string, unknown>): Partial<Entry>;
}

type Issues = Parameters<typeof mistakesIn>[0];

function flawsOf<Entry extends Named>(entry: Entry, earlier: unknown[], list: List<Entry>): Issues {
  const { key, message } = list.needs;
  if (!entry[key] && !entry.disabled) return [{ path: [key], message }];
  const isTaken = earlier.some((other) => isObject(other) && other.name === entry.name);
  return isTaken ? [{ path: ['name'], message: `an earlier ${list.noun} has this name` }] : [];
}

function listedIn<Entry extends Named>(origin: Origin, list: List<Entry>): Listed<Entry>[] {
  const { name: file, value, lineOf, base, fromProject = false } = origin;
  const { key, noun, schema } = list;
  const given = (isObject(value) && value[key]) || [];
  const common = { file, base, fromProject };
  function broken(entry: Named, within: number[], found: Issues): Listed<Entry> {
    const issues = found.map((each) => ({ ...each, path: [key, ...within, ...each.path] }));
    const line = lineOf?.(issues[0]?.path as string[]);
    return {
      ...common,
      name: entry.name,
      line,
      entry: entry as Entry,
      mistake: configMistake(file, mistakesIn(issues, lineOf)).message,
    };
  }

  if (!Array.isArray(given) || given.length > MAX_ENTRIES) {
    const message = `expected a list of up to ${MAX_ENTRIES} ${noun}s`;
    return [broken({ name: key }, [], [{ path: [], message }])];
  }
  return given.map((each: unknown, index) => {
    const { data: entry, error } = schema.safeParse(each);
    const issues = error
      ? error.issues.map(atUnknownKey)
      : flawsOf(entry, given.slice(0, index), list);
    if (entry && issues.length === 0) {
      return { ...common, name: entry.name, line: lineOf?.([key, index]), entry };
    }
    const values = isObject(each) ? each : {};
    const { name, auth, headers } = values;
    const salvaged = {
      // A slip elsewhere in it must not hand its credentials to commands. A project's has no trust.
      ...(!fromProject && schema.safeParse({ name: 'any', auth, headers }).data),
      ...list.salvage?.(values),
      name: name && typeof name === 'string' ? name : `${key}.${index}`,
    };
    return broken(salvaged, [index], issues);
  });
}

function atUnknownKey(issue: Issues[number] & { keys?: string[] }): Issues[number] {
  return { ...issue, path: [...issue.path, ...(issue.keys?.slice(0, 1) ?? [])] };
}

/** A later one replaces an earlier of its name, unless it is broken. It may be disabled. */
function latest<Entry>(all: Listed<Entry>[]): Listed<Entry>[] {
  const byName = new Map(all.filter(({ mistake }) => !mistake).map((each) => [each.name, each]));
  for (const each of all.filter(({ mistake }) => mistake)) {
    const name = byName.has(each.name) ? `${each.name} (${each.file}:${each.line})` : each.name;
    byName.set(name, { ...each, name });
  }
  return [...byName.values()];
}

/** `own` are all of the user's, also those that another entry replaces. */
export type ListSection<Entry> = Section<Listed<Entry>> & { own: Listed<Entry>[] };

export function readList<Entry extends Named>(
  origins: Origin[],
  list: List<Entry>,
): ListSection<Entry> {
  const all = origins.flatMap((origin) => listedIn(origin, list));
  const doubtful = all.filter((each) => each.fromProject && !each.mistake && !each.entry.disabled);
  const trustEntryOf = ({ name, file, entry }: Listed<Entry>): TrustEntry => ({
    source: file,
    key: `${list.key}.${name}`,
    value: entry,
  });
  return {
    own: all.filter(({ fromProject }) => !fromProject),
    entries: doubtful.map(trustEntryOf),
    inEffect: (isTrusted) =>
      latest(all.filter((each) => !doubtful.includes(each) || isTrusted(trustEntryOf(each)))),
  };
}
