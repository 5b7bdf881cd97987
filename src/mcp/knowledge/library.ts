import { posix } from 'node:path';
import { Ranking } from '../../engine/ranking/ranking.ts';
import { hasUnspaced } from '../../engine/ranking/terms.ts';
import { excerpt } from './excerpt.ts';
import { MARKDOWN, MarkdownFolder } from './folder.ts';
import { expandIncludes, hasIncludes } from './includes.ts';
import { paced } from './pace.ts';
import { type Page, parsePage, type Section, withoutTargets } from './page.ts';
import { foldTranslations } from './translations.ts';

const WEIGHTS = { title: 3, name: 1, summary: 6, heading: 2, parents: 1, prose: 1, code: 0.5 };
const FENCED = /^(`{3,}|~{3,})[^]*?(?:^\1|(?![^]))/gm;
/** Enough to hold the translations of the best pages too. */
const CANDIDATES = 200;

export interface Entry extends Page {
  path: string;
  title: string;
  /** Whether it is written in Chinese, Japanese or Korean. */
  unspaced: boolean;
}

export interface Result {
  path: string;
  heading: string;
  anchor?: string;
  excerpt: string;
}

function fieldsOf(text: string, { heading, parents, body, end }: Section): Record<string, string> {
  const code: string[] = [];
  const prose = text.slice(body, end).replace(FENCED, (block) => {
    code.push(block);
    return '';
  });
  return {
    heading,
    parents: parents.join('\n'),
    prose: withoutTargets(prose),
    code: code.join('\n'),
  };
}

/** An English page may quote some Chinese, and a Chinese page is often mostly code. */
function isUnspaced(parts: Record<string, string>[]): boolean {
  const prose = parts.map((part) => part.prose).join('\n');
  const lines = prose.slice(0, 2000).split('\n').filter(Boolean);
  return lines.filter(hasUnspaced).length > lines.length / 5;
}

function toResult({ path, title, text, summary }: Entry, section: Section, query: string): Result {
  const { parents, heading, anchor, body, end } = section;
  return {
    path,
    heading: [...new Set([title, ...parents, heading])].filter(Boolean).join(' > '),
    ...(anchor && { anchor }),
    excerpt: excerpt(text.slice(body, end), query) || excerpt(summary, query),
  };
}

/** The pages of a folder, searchable and up to date. */
export class Library {
  readonly #folder: MarkdownFolder;
  readonly #pages = new Map<string, Entry>();
  readonly #includers = new Set<string>();
  readonly #ranking = new Ranking<Entry, keyof typeof WEIGHTS>(WEIGHTS);
  readonly #closing = new AbortController();

  /** Returns at once, and indexes in the background. `root` is a real path. */
  constructor(root: string) {
    this.#folder = new MarkdownFolder(root, this.#closing.signal, (paths) => this.#update(paths));
  }

  /** By their path. */
  async pages(): Promise<ReadonlyMap<string, Entry>> {
    await this.#folder.settled();
    return this.#pages;
  }

  /** The best section of each page, and further ones only if the pages are too few. */
  async search(query: string, limit: number): Promise<Result[]> {
    await this.#folder.settled();
    const matches = foldTranslations(this.#ranking.search(query, CANDIDATES), query);
    return matches
      .slice(0, limit)
      .flatMap(({ key: page, parts: [best = 0, ...others] }) =>
        [best, ...others].slice(0, limit).map((part, place) => ({ page, part, place })),
      )
      .sort((a, b) => a.place - b.place)
      .slice(0, limit)
      .map(({ page, part }) => toResult(page, page.sections[part]!, query));
  }

  close(): void {
    this.#closing.abort();
  }

  async #update(paths: Set<string>): Promise<void> {
    if (paths.size === 0) return;
    const affected = new Set([...paths, ...this.#includers]);
    for await (const path of paced(affected, this.#closing.signal)) this.#index(path);
  }

  #index(path: string): void {
    const { texts } = this.#folder;
    let text = texts.get(path);
    if (text && hasIncludes(text)) {
      this.#includers.add(path);
      text = expandIncludes(path, texts);
    } else this.#includers.delete(path);

    const old = this.#pages.get(path);
    if (text === old?.text) return;
    if (old) this.#ranking.delete(old);
    if (text === undefined) this.#pages.delete(path);
    else this.#add(path, text);
  }

  #add(path: string, text: string): void {
    const page = parsePage(text);
    const name = path.replace(MARKDOWN, '').replace(/\/(index|readme)$/i, '');
    const title = page.title || posix.basename(name);
    const parts = page.sections.map((section) => fieldsOf(text, section));
    const unspaced = hasUnspaced(title) || isUnspaced(parts);
    const entry = { ...page, path, title, unspaced };
    this.#pages.set(path, entry);
    this.#ranking.set(entry, { title, name, summary: page.summary }, parts);
  }
}
