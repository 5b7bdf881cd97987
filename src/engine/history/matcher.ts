import { literally } from '../regexps.ts';

const BEFORE = 30;
const AFTER = 100;

/** One line of text around the first match. */
export interface Snippet {
  before: string;
  match: string;
  after: string;
}

function oneLine(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '').replace(/\s+/g, ' ');
}

function snippetAt(text: string, { index, 0: match }: RegExpExecArray): Snippet {
  const end = index + match.length;
  const before = text
    .slice(Math.max(0, index - BEFORE), index)
    .split('\n')
    .at(-1)!;
  const after = text.slice(end, end + AFTER).split('\n', 1)[0]!;
  return {
    before: oneLine(before.length < BEFORE ? before : before.replace(/^(\w* )?/, '…')).trimStart(),
    match,
    after: oneLine(after.length < AFTER ? after : after.replace(/( \w*)?$/, '…')).trimEnd(),
  };
}

/** Returns a function that gives a snippet of a text, if that has every word of the query. */
export function matcherFor(query: string): (text: string) => Snippet | undefined {
  const words = query.split(/\s+/).sort((a, b) => b.length - a.length);
  const literals = words.map(literally);
  const anywhere = literals.map((literal) => new RegExp(literal, 'i'));
  const atWordStart = new RegExp(`(?<![a-z])${literals[0]}`, 'i');
  return (text) => {
    if (!anywhere.every((word) => word.test(text))) return undefined;
    return snippetAt(text, atWordStart.exec(text) ?? anywhere[0]!.exec(text)!);
  };
}
