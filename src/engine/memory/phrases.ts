// Lists of English and Chinese phrases, as patterns.

function patternOf(phrase: string): string {
  return phrase
    .replace(/^(?=\w)|(?<=\w)$/g, '\\b')
    .replaceAll("'", "['’]")
    .replaceAll(' * ', '(?: \\w+)? ');
}

/**
 * For use within a pattern. Phrases are parted by commas or lines, and in one, ` * ` stands for a
 * word that may be missing.
 */
export function oneOf(list: string): string {
  const phrases = list.trim().split(/ *[,\n]\s*/);
  const longestFirst = phrases.sort((one, other) => other.length - one.length);
  return `(?:${longestFirst.map(patternOf).join('|')})`;
}

export const anyOf = (list: string, flags = ''): RegExp => new RegExp(oneOf(list), `i${flags}`);
export const startingWith = (list: string): RegExp => new RegExp(`^${oneOf(list)}`, 'i');
