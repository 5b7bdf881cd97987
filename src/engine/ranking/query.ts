import { hasUnspaced, pairs, stems, words } from './terms.ts';
import { entry, fillers, Thesaurus, vague } from './thesaurus/thesaurus.ts';

/** One thing that a query asks about. A document may have it by its term or by a synonym. */
export interface Concept {
  term: string;
  weight: number;
  synonyms: Set<string>;
  neighbours: string[];
  /** It is pieced together from neighbouring words, and most likely no word at all. */
  isGuess: boolean;
}

const LONE_CHARACTER = 0.5;
const VAGUE_WORD = 0.5;
/** A pair of characters across two words, which at best shows that they stand together. */
const STRADDLING_PAIR = 0.3;
/** A pair within a longer word that we know, and that counts as a whole too. */
const INNER_PAIR = 0.5;
const MAX_QUERY = 2000;

const isFiller = (word: string): boolean => fillers.has(word.toLowerCase());

let general: Thesaurus | undefined;
let segmenter: Intl.Segmenter | undefined;

type Lead = [term: string, weight: number, isGuess?: 'guess'];

/** The segmenter knows few technical words, so ours are cut out first. */
function segments(run: string, { knownWord }: Thesaurus): string[] {
  const cut = (segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' }));
  return run
    .split(knownWord)
    .flatMap((piece, at) =>
      at % 2 ? piece : Array.from(cut.segment(piece), ({ segment }) => segment),
    );
}

function* leadsOfRun(run: string, ignores: typeof isFiller, thesaurus: Thesaurus): Generator<Lead> {
  let previous = '';
  for (const word of segments(run, thesaurus)) {
    if (ignores(word)) {
      previous = '';
      continue;
    }
    const known = thesaurus.synonyms.has(word);
    if (word.length === 1) yield [word, LONE_CHARACTER];
    else if (known) yield [word, 1];
    for (const pair of pairs(word)) yield [pair, known ? INNER_PAIR : 1];
    // Two lone characters are likely a word that neither of us knows.
    const unknown = previous.length === 1 && word.length === 1;
    if (previous) yield [previous.at(-1)! + word[0], unknown ? 1 : STRADDLING_PAIR, 'guess'];
    previous = word;
  }
}

/** "side bar" also finds "sidebar", "site info" `siteInfo`, and "state of charge" "SOC". */
function compounds([first = '', second, third]: string[]): string[] {
  if (!second || hasUnspaced(second)) return [];
  const found = [first + second];
  if (third && !hasUnspaced(third)) {
    found.push(first + second + third);
    const initials = first[0]! + second[0] + third[0];
    if (!isFiller(third) && !isFiller(initials)) found.push(initials.toLowerCase());
  }
  return found.map(entry);
}

function* leads(all: string[], ignores: typeof isFiller, thesaurus: Thesaurus): Generator<Lead> {
  for (const [at, word] of all.entries()) {
    if (hasUnspaced(word)) {
      yield* leadsOfRun(word, ignores, thesaurus);
      continue;
    }
    if (ignores(word)) continue;
    for (const term of stems(word)) yield [term, 1];
    for (const key of compounds(all.slice(at, at + 3))) yield [key, 1, 'guess'];
  }
}

export function conceptsOf(query: string, thesaurus = (general ??= new Thesaurus())): Concept[] {
  const all = words(query.slice(0, MAX_QUERY));
  let found = [...leads(all, isFiller, thesaurus)];
  if (found.length === 0) found = [...leads(all, () => false, thesaurus)];

  const concepts = new Map<string, Concept>();
  const asked = new Set(found.map(([term]) => term));
  for (const [term, weight, guess] of found) {
    const neighbours = thesaurus.neighbours.get(term)?.filter((each) => !asked.has(each)) ?? [];
    const concept = concepts.get(term) ?? {
      term,
      weight: 0,
      synonyms: new Set(),
      neighbours,
      isGuess: true,
    };
    concept.isGuess &&= guess !== undefined && !thesaurus.synonyms.has(term);
    concept.weight = Math.max(concept.weight, vague.has(term) ? weight * VAGUE_WORD : weight);
    for (const synonym of thesaurus.synonyms.get(term) ?? []) {
      if (!asked.has(synonym)) concept.synonyms.add(synonym);
    }
    concepts.set(term, concept);
  }
  return [...concepts.values()];
}
