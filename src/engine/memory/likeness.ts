import { type Concept, conceptsOf } from '../ranking/query.ts';
import { NEIGHBOURS } from '../ranking/thesaurus/neighbours.ts';
import { OFFICE } from '../ranking/thesaurus/office.ts';
import { SITUATIONS } from '../ranking/thesaurus/situations.ts';
import { Thesaurus } from '../ranking/thesaurus/thesaurus.ts';
import { WORK } from '../ranking/thesaurus/work.ts';
import { sum } from '../sum.ts';

let built: Thesaurus | undefined;

/** The words of memories: of software, of machines and of the office. */
export function thesaurus(): Thesaurus {
  return (built ??= new Thesaurus({
    synonyms: WORK + OFFICE,
    neighbours: NEIGHBOURS + SITUATIONS,
  }));
}

const wordsIn = (text: string): Concept[] =>
  conceptsOf(text, thesaurus()).filter(({ isGuess }) => !isGuess);

/** How much of `some` is in `others` too, by its word or a synonym. */
function shareIn(some: Concept[], others: Concept[]): number {
  const terms = new Set(others.map(({ term }) => term));
  const weigh = (all: Concept[]): number => sum(all, ({ weight }) => weight);
  const shared = some.filter(({ term, synonyms }) =>
    [term, ...synonyms].some((each) => terms.has(each)),
  );
  return weigh(shared) / weigh(some);
}

/** Whether two texts mostly speak of the same things. */
export function isAlike(text: string, other: string): boolean {
  const [some, others] = [wordsIn(text), wordsIn(other)];
  return text === other || shareIn(some, others) + shareIn(others, some) > 1;
}
