import { posix } from 'node:path';
import { findSection, parsePage, withoutFrontMatter } from './page.ts';

/** VitePress's `<!--@include: ./parts/intro.md#region{3,10}-->`. */
const INCLUDE = /<!--\s*@include:([^\n<>#{]{1,500}?)(?:#([^\s{<>]+?))?(?:\{(\d*),(\d*)\})?\s*-->/g;
const REGION = /<!--\s*#(end)?region\b[ \t]*([^\s<>]*?)\s*-->/g;

/** Includes can multiply, so a page has a budget for them. */
const MAX_INCLUDED_CHARACTERS = 5_000_000;
const MAX_DEPTH = 10;

export function hasIncludes(text: string): boolean {
  return text.includes('@include:');
}

/** `@` is the site's source folder, which is one of the page's own folders. */
function candidates(from: string, target: string): string[] {
  const folders = from.split('/').slice(0, -1);
  if (!target.startsWith('@')) return [posix.join(...folders, target)];
  return [...folders, ''].map((_, depth) =>
    posix.join('.', ...folders.slice(0, depth), target.slice(1)),
  );
}

function part(text: string, name: string): string | undefined {
  const marks = [...text.matchAll(REGION)];
  const start = marks.findIndex(([, end, region]) => !end && region === name);
  const [first, ...later] = start < 0 ? [] : marks.slice(start);
  const last = later.find(([, end, region]) => end && (region === name || !region));
  if (first && last) return text.slice(first.index + first[0].length, last.index).trim();

  const { sections } = parsePage(text);
  const section = findSection(sections, name);
  if (!section) return undefined;
  const next = sections.find(
    ({ start, parents }) => start > section.start && parents.length <= section.parents.length,
  );
  return text.slice(section.body, next?.start).trim();
}

function select(text: string, name?: string, from?: string, to?: string): string | undefined {
  const chosen = name ? part(text, name) : text;
  if (chosen === undefined) return undefined;
  if (from === undefined) return withoutFrontMatter(chosen);
  return chosen
    .split('\n')
    .slice(Math.max(Number(from) - 1, 0), to ? Number(to) : undefined)
    .join('\n');
}

/** The page with its includes filled in from `texts`. One that is not among them stays as it is. */
export function expandIncludes(path: string, texts: ReadonlyMap<string, string>): string {
  let budget = MAX_INCLUDED_CHARACTERS;
  const expand = (text: string, chain: string[]): string =>
    text.replace(INCLUDE, (whole, target: string, name, from, to) => {
      const file = candidates(chain.at(-1)!, target.trim()).find((each) => texts.has(each));
      if (!file || chain.includes(file) || chain.length > MAX_DEPTH) return whole;
      const source = texts.get(file)!;
      budget -= source.length;
      const included = budget < 0 ? undefined : select(source, name, from, to);
      return included === undefined ? whole : expand(included, [...chain, file]);
    });
  return expand(texts.get(path)!, [path]);
}
