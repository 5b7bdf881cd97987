import { FAILSAFE_SCHEMA, loadAll } from 'js-yaml';
import { Lexer, type Token } from 'marked';
import { isObject } from '../../engine/is-object.ts';

export interface Section {
  /** Empty for what comes before the first heading. */
  heading: string;
  /** The headings that it lies under, outermost first. */
  parents: string[];
  anchor: string;
  /** Where its heading starts in the page's text, where its body starts, and where that ends. */
  start: number;
  body: number;
  end: number;
}

export interface Page {
  text: string;
  title?: string;
  /** The description, tags and keywords of the front matter. */
  summary: string;
  sections: Section[];
}

const FRONT_MATTER = /^\s*---[ \t]*\n([^]{0,50000}?\n)??---[ \t]*(?:\n|$)/;
const CUSTOM_ANCHOR = /\{#([^\s{}]+)[^{}]*\}\s*$/;
const TOO_DEEP = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){100}/m;
const MAX_HEADING = 300;

function readYaml(yaml: string): unknown {
  try {
    return loadAll(yaml, { schema: FAILSAFE_SCHEMA })[0];
  } catch {
    // A mistake under one key leaves the others readable. A bracket may close below its key.
    const pieces = yaml.split(/^(?=[^\s\]}#-])/m).map((piece) => piece.replace(/^[\]}]/gm, ' $&'));
    if (pieces[0] === yaml) return {};
    return Object.assign({}, ...pieces.map(readYaml).filter(isObject));
  }
}

function frontMatter(text: string): { block: string; data: Record<string, unknown> } {
  const [block = '', yaml] = FRONT_MATTER.exec(text) ?? [];
  const data = (yaml && readYaml(yaml)) || {};
  // Anything but keys and values is text between two rules.
  return isObject(data) ? { block, data } : { block: '', data: {} };
}

const strings = (...values: unknown[]): string[] =>
  values.flat().filter((value) => typeof value === 'string');

/** Without the addresses of links, which would match words that no reader sees. */
export function withoutTargets(markdown: string): string {
  return markdown.replace(/!?\[([^[\]\n]*)\]\([^()\n]*\)/g, '$1');
}

function plainHeading(markdown: string): string {
  return withoutTargets(markdown.replace(CUSTOM_ANCHOR, ''))
    .replace(/`([^`]*)`|<\/?[a-z][^<>]*>|\*\*/gi, '$1')
    .replace(/\s+/g, ' ')
    .trim();
}

/** Sites differ in what they do with punctuation, so anchors are compared in this form. */
function slug(text: string): string {
  return (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join('-');
}

/** A page that is nested too deeply to parse is still searched, as one section. */
function blocks(markdown: string): Token[] {
  try {
    return TOO_DEEP.test(markdown) ? [] : new Lexer().blockTokens(markdown);
  } catch {
    return [];
  }
}

function splitAtHeadings(text: string, from: number): Section[] {
  const end = text.length;
  const sections: Section[] = [{ heading: '', parents: [], anchor: '', start: 0, body: from, end }];
  const open: string[] = [];
  const uses = new Map<string, number>();
  let at = from;
  for (const token of blocks(text.slice(from))) {
    // The lexer drops or rewrites a few blocks, so their lengths cannot just be added up.
    const start = text.indexOf(token.raw, at);
    if (start < 0) continue;
    at = start + token.raw.length;
    if (token.type !== 'heading') continue;

    const markdown: string = token.text.slice(0, MAX_HEADING);
    const heading = plainHeading(markdown);
    const name = CUSTOM_ANCHOR.exec(markdown)?.[1] ?? slug(heading);
    const used = uses.get(name) ?? 0;
    uses.set(name, used + 1);
    open.length = token.depth - 1;
    const parents = open.filter(Boolean);
    open.push(heading);
    sections.at(-1)!.end = start;
    sections.push({
      heading,
      parents,
      anchor: used ? `${name}-${used}` : name,
      start,
      body: at,
      end,
    });
  }
  return sections;
}

export function withoutFrontMatter(text: string): string {
  return text.slice(frontMatter(text).block.length);
}

export function parsePage(text: string): Page {
  const { block, data } = frontMatter(text);
  const { title, description, tags, keywords } = data;
  const sections = splitAtHeadings(text, block.length);
  const [lead, first] = sections as [Section, Section?];
  // A home page has all that it says in its front matter.
  if (data.hero || data.features) lead.body = 0;
  if (first && !text.slice(lead.body, lead.end).trim()) sections.shift();
  return {
    text,
    title: strings(title)[0]?.slice(0, MAX_HEADING) || first?.heading,
    summary: strings(description, tags, keywords).join('\n'),
    sections,
  };
}

/** By its anchor or its heading. */
export function findSection(sections: Section[], name: string): Section | undefined {
  const wanted = slug(name);
  return (
    sections.find(({ anchor }) => slug(anchor) === wanted) ??
    sections.find(({ heading }) => slug(heading) === wanted)
  );
}
