import { hasUnspaced, stems } from '../terms.ts';
import { FILLERS, VAGUE } from '../vocabulary.ts';
import { KINDS } from './kinds.ts';
import { OPERATIONS } from './operations.ts';
import { SOFTWARE } from './software.ts';

const linesOf = (text = ''): string[] => text.split('\n').filter(Boolean);

/** A word or phrase of the thesaurus, as it is looked up. */
export const entry = (phrase: string): string =>
  hasUnspaced(phrase) ? phrase : stems(phrase.replaceAll(' ', '')).at(-1)!;
const entries = (list: string): string[] => list.split(', ').map(entry);

export const fillers = new Set(FILLERS.split(/\s+/));
export const vague = new Set(VAGUE.trim().split(/\s+/).map(entry));

/** Each phrase as its stems with spaces between, which finds documents that have them all. */
function phrases(list: string): string[] {
  return list
    .split(', ')
    .map((phrase) => phrase.split(' '))
    .filter((words) => words.length > 1 && !words.some((word) => fillers.has(word)))
    .map((words) => words.map(entry).join(' '));
}

function relate(relation: Map<string, string[]>, keys: string[], others: string[]): void {
  // A lone character is part of too many other words to be searched for unasked.
  const terms = others.filter((term) => term.length > 1);
  for (const key of keys) relation.set(key, [...(relation.get(key) ?? []), ...terms]);
}

/** The general words of software, and any that one use adds: a group to a line. */
export class Thesaurus {
  readonly synonyms = new Map<string, string[]>();
  readonly neighbours = new Map<string, string[]>();
  /** Cuts the Chinese words that it knows out of a run. */
  readonly knownWord: RegExp;

  constructor(more: { synonyms?: string; neighbours?: string } = {}) {
    const { synonyms, neighbours } = this;
    for (const group of linesOf(SOFTWARE + OPERATIONS).map(entries)) relate(synonyms, group, group);
    for (const line of linesOf(KINDS)) {
      const [general, particular] = line.split(': ').map(entries);
      relate(synonyms, particular!, general!);
    }
    for (const [relation, groups] of [
      [synonyms, more.synonyms],
      [neighbours, more.neighbours],
    ] as const) {
      for (const line of linesOf(groups)) {
        const group = entries(line);
        relate(relation, group, [...group, ...phrases(line)]);
      }
    }
    const known = [...synonyms.keys(), ...neighbours.keys(), ...fillers, ...vague]
      .filter((word) => word.length > 1 && hasUnspaced(word))
      .sort((a, b) => b.length - a.length);
    this.knownWord = new RegExp(`(${known.join('|')})`);
  }
}
