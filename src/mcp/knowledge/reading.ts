import { unescape } from 'node:querystring';
import { MARKDOWN } from './folder.ts';
import type { Entry } from './library.ts';
import { findSection } from './page.ts';

/** In Chinese this is 36,000 bytes, which clients take without cutting. */
const PAGE_CHARACTERS = 12_000;
const LIST_LENGTH = 200;

type Pages = ReadonlyMap<string, Entry>;

export interface Content {
  path: string;
  title: string;
  content: string;
  nextOffset?: number;
}

export interface Listing {
  pages: { path: string; title: string }[];
  total: number;
  nextOffset?: number;
}

function comparable(path: string): string {
  const clean = unescape(path).normalize().toLowerCase().replaceAll('\\', '/');
  return clean
    .split('/')
    .filter((name) => name !== '' && name !== '.')
    .join('/');
}

/** What a page's path and the links to it have in common. */
function route(path: string): string {
  const bare = comparable(path)
    .replace(MARKDOWN, '')
    .replace(/\.html$/, '');
  return bare.replace(/(^|\/)(index|readme)$/, '');
}

/** A link leaves out the folders above the site's source, so the end of a path will do. */
function candidates(pages: Pages, path: string): Entry[] {
  if (pages.has(path)) return [pages.get(path)!];
  const wanted = route(path);
  const all = [...pages.values()];
  const same = all.filter((page) => route(page.path) === wanted);
  return same.length > 0 ? same : all.filter((page) => route(page.path).endsWith(`/${wanted}`));
}

function locate(pages: Pages, link: string): { page: Entry; anchor?: string } {
  // A file's own name may hold a #.
  const [, path = link, anchor] = (!pages.has(link) && /^(.*)#([^#/]*)$/.exec(link)) || [];
  const [page, ...others] = candidates(pages, path);
  if (!page) {
    throw new Error(
      `There is no page "${path}". Use a path from search_documentation or list_pages.`,
    );
  }
  if (others.length > 0) {
    const paths = [page, ...others].slice(0, 10).map((each) => each.path);
    throw new Error(`Several pages fit "${path}", such as ${paths.join(', ')}.`);
  }
  return { page, anchor };
}

function startOf({ path, sections }: Entry, anchor?: string): number {
  if (!anchor) return 0;
  const section = findSection(sections, unescape(anchor));
  if (!section) throw new Error(`${path} has no section "${anchor}". Leave it out to read it all.`);
  return section.start;
}

/** After a whole line where one is near, and never inside a character. */
function endOfSlice(text: string, start: number): number {
  const limit = start + PAGE_CHARACTERS;
  if (limit >= text.length) return text.length;
  const afterLine = text.lastIndexOf('\n', limit - 1) + 1;
  if (afterLine > start + PAGE_CHARACTERS / 2) return afterLine;
  return text.slice(start, limit).isWellFormed() ? limit : limit - 1;
}

export function readPage(pages: Pages, link: string, offset?: number): Content {
  const { page, anchor } = locate(pages, link);
  const { path, title, text } = page;
  const start = offset || startOf(page, anchor);
  if (start > text.length) throw new Error(`${path} has only ${text.length} characters.`);
  const end = endOfSlice(text, start);
  return {
    path,
    title,
    content: text.slice(start, end),
    ...(end < text.length && { nextOffset: end }),
  };
}

export function listPages(pages: Pages, folder = '', offset = 0): Listing {
  const prefix = comparable(folder);
  const paths = [...pages.keys()]
    .filter((path) => !prefix || comparable(path).startsWith(`${prefix}/`))
    .sort();
  const end = offset + LIST_LENGTH;
  return {
    pages: paths.slice(offset, end).map((path) => ({ path, title: pages.get(path)!.title })),
    total: paths.length,
    ...(end < paths.length && { nextOffset: end }),
  };
}
