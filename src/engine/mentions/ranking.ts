// Orders paths by how well they fit what was typed. Fuzzysort alone needs 200 MB and up to 100 ms
// for 100,000 paths, so plain passes pick the candidates, and it scores only the loose ones.
import { prepare, type Result, single } from 'fuzzysort';
import { type Child, fold, lettersOf, type Listing } from './listing.ts';

export interface Match {
  /** As tools name it: with forward slashes, after its workspace folder if there are several. */
  label: string;
  /** Absolute. */
  path: string;
  isFolder: boolean;
}

/** How a name can hold what was typed, best first. */
const FIT = { exact: 0, stem: 1, prefix: 2, inside: 3, initials: 4 };
/** Of each kind. */
const CANDIDATES = 300;
const MAX_QUERY = 1000;
/** Fuzzysort's scores lie close together, so a small bonus goes far. */
const NAME_BONUS = 0.05;
const RECENT_BONUS = 0.03;

interface Query {
  text: string;
  /** `text` up to and with its last slash, and the rest. */
  head: string;
  name: string;
}

interface Candidate {
  listing: Listing;
  child: Child;
}

/** `listings` are shallowest first, and `recent` newest first. */
export function rank(
  typed: string,
  listings: Listing[],
  recent: Listing[],
  limit: number,
): Match[] {
  if (typed.length > MAX_QUERY) return [];
  const query = parse(typed);
  const [openedExact = [], ...opened] = literalGroups(query, recent);
  const [exact = [], ...others] = literalGroups(query, listings).map((group) =>
    inOrder(group, query),
  );
  const best = [openedExact, exact, ...opened, ...others].flat();
  const literal = firstOf(best, limit);
  if (literal.length === limit) return literal;
  return firstOf([...best, ...byScore(query, listings, recent)], limit);
}

/** Without repeats. */
function firstOf(candidates: Candidate[], limit: number): Match[] {
  const matches = new Map<string, Match>();
  for (const { listing, child } of candidates) {
    if (matches.size === limit) break;
    const path = listing.path + child.name;
    matches.set(path, { label: listing.label + child.name, path, isFolder: child.isFolder });
  }
  return [...matches.values()];
}

function parse(typed: string): Query {
  const text = fold(typed.trim()).replaceAll('\\', '/').replace(/^\.\//, '');
  const head = text.slice(0, text.lastIndexOf('/') + 1);
  return { text, head, name: text.slice(head.length) };
}

/** The shallowest candidates of each literal fit, in the order of `FIT`. */
function literalGroups(query: Query, listings: Listing[]): Candidate[][] {
  const groups = Object.values(FIT).map((): Candidate[] => []);
  const { head, name } = query;
  const letters = lettersOf(query.text);
  const first = lettersOf(name.charAt(0));
  for (const listing of listings) {
    const { key, children, names } = listing;
    if ((listing.letters & letters) !== letters) continue;
    // With that many that hold it somewhere, only those that start with it can still get ahead.
    const isFull = groups[FIT.inside]?.length === CANDIDATES;
    if (isFull && (listing.firstLetters & first) !== first) continue;
    if (!key.endsWith(head) || !names.includes(name)) continue;
    const isWholeHead = key.length === head.length || key.at(-head.length - 1) === '/';
    for (const child of children) {
      if (isFull && !child.key.startsWith(name)) continue;
      const fit = literalFit(child, name, isWholeHead);
      const group = fit === undefined ? undefined : groups[fit];
      if (group && group.length < CANDIDATES) group.push({ listing, child });
    }
    if (!name && groups[FIT.prefix]?.length === CANDIDATES) break;
  }
  return groups;
}

/**
 * The shallowest paths that have the letters of each typed word, in order. They are `inName` if the
 * name alone has those of the last word.
 */
function scattered({ text }: Query, listings: Listing[]): Record<'inName' | 'inPath', Candidate[]> {
  const inName: Candidate[] = [];
  const inPath: Candidate[] = [];
  const words = text.split(/\s+/);
  const last = words.at(-1)?.split('/').at(-1) ?? '';
  const lastLetters = lettersOf(last);
  const allLetters = lettersOf(words.join(''));
  for (const listing of listings) {
    if ((listing.letters & allLetters) !== allLetters) continue;
    const lacking = words.map((word) => word.slice(lettersMet(word, listing.key)));
    const letters = lacking.reduce((bits, rest) => bits | lettersOf(rest), 0);
    for (const child of listing.children) {
      if ((child.letters & letters) !== letters) continue;
      const mayName = last !== '' && (child.letters & lastLetters) === lastLetters;
      if (!mayName && inPath.length === CANDIDATES) continue;
      const group = mayName && holds(child.key, last) ? inName : inPath;
      if (group.length < CANDIDATES && lacking.every((rest) => holds(child.key, rest))) {
        group.push({ listing, child });
      }
    }
    if (inName.length === CANDIDATES && inPath.length === CANDIDATES) break;
  }
  return { inName, inPath };
}

/** How many of a word's first letters are in the text, in their order. */
function lettersMet(word: string, text: string): number {
  let at = 0;
  for (let count = 0; count < word.length; count++) {
    at = text.indexOf(word.charAt(count), at) + 1;
    if (at === 0) return count;
  }
  return word.length;
}

function holds(text: string, word: string): boolean {
  return lettersMet(word, text) === word.length;
}

function literalFit(
  { key, initials }: Child,
  name: string,
  isWholeHead: boolean,
): number | undefined {
  const at = key.indexOf(name);
  if (at < 0) return initials.startsWith(name) ? FIT.initials : undefined;
  if (at > 0 || !isWholeHead) return FIT.inside;
  if (key.length === name.length) return FIT.exact;
  return name && key[name.length] === '.' ? FIT.stem : FIT.prefix;
}

/** Shallow before deep, dot files last. Until a name is typed, it reads like a folder's list. */
function inOrder(group: Candidate[], { name }: Query): Candidate[] {
  const isDotted = ({ child }: Candidate): number => Number(child.key.startsWith('.'));
  const lengthOf = ({ child }: Candidate): number => (name ? child.key.length : 0);
  return group.sort(
    (a, b) =>
      a.listing.depth - b.listing.depth ||
      isDotted(a) - isDotted(b) ||
      lengthOf(a) - lengthOf(b) ||
      alphabetically(a, b),
  );
}

function alphabetically(a: Candidate, b: Candidate): number {
  const part = a.listing.key === b.listing.key ? 'child' : 'listing';
  return a[part].key < b[part].key ? -1 : 1;
}

function byScore(query: Query, listings: Listing[], recent: Listing[]): Candidate[] {
  const all = scattered(query, listings);
  const opened = scattered(query, recent);
  // Given a plain string, the library would keep it for ever.
  const matchIn = (text: string): Result | null => single(query.text, prepare(text));
  const scored = (group: Candidate[], bonus: number): (Candidate & { score: number })[] =>
    group.map(({ listing, child }) => {
      const match = matchIn(child.name) ?? matchIn(listing.label + child.name);
      return { listing, child, score: (match?.score ?? 0) * (1 + bonus) };
    });
  return [
    ...scored(opened.inName, RECENT_BONUS + NAME_BONUS),
    ...scored(opened.inPath, RECENT_BONUS),
    ...scored(all.inName, NAME_BONUS),
    ...scored(all.inPath, 0),
  ].sort((a, b) => b.score - a.score || a.listing.depth - b.listing.depth || alphabetically(a, b));
}
