// What a message is about, as far as memories go. Unlike a search, it is mostly other words.
import { type Concept, conceptsOf } from '../ranking/query.ts';
import { hasUnspaced, words } from '../ranking/terms.ts';
import { entry, fillers } from '../ranking/thesaurus/thesaurus.ts';
import { EVERYDAY } from './everyday.ts';
import { thesaurus } from './likeness.ts';

const EVERYDAY_WORD = 0.5;
/** Chinese words with a character in common are often akin, as 磁盘 and 云盘 are. */
const CHARACTER = 0.3;
const SMALL_NUMBER = /^\d{1,2}$/;

const everyday = new Set(EVERYDAY.trim().split(/\s+/).map(entry));
const isEveryday = (term: string): boolean => everyday.has(term) || SMALL_NUMBER.test(term);

function conceptOf(term: string, weight: number): Concept {
  return { term, weight, synonyms: new Set(), neighbours: [], isGuess: true };
}

function charactersOf({ term, weight }: Concept): Concept[] {
  if (term.length !== 2 || weight < 1 || !hasUnspaced(term)) return [];
  return [...term].filter((each) => !fillers.has(each)).map((each) => conceptOf(each, CHARACTER));
}

/** A search skips "on" and "no", and with them "on call" and "no space". */
function idiomsIn(message: string): Concept[] {
  const { synonyms } = thesaurus();
  return words(message).flatMap((word, at, all) => {
    if (!fillers.has(word.toLowerCase()) || at + 1 === all.length) return [];
    const term = entry(`${word} ${all[at + 1]}`);
    const known = synonyms.get(term);
    return known ? { ...conceptOf(term, 1), synonyms: new Set(known) } : [];
  });
}

export function subjectsOf(message: string): Concept[] {
  const said = conceptsOf(message, thesaurus()).map((concept) =>
    isEveryday(concept.term) ? { ...concept, weight: concept.weight * EVERYDAY_WORD } : concept,
  );
  const all = [...said.flatMap(charactersOf), ...idiomsIn(message), ...said];
  return [...new Map(all.map((concept) => [concept.term, concept])).values()];
}
