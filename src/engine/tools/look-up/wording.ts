// Reads a request as what is to be done and what it is done to, in the words that the tools use.
import { hasUnspaced, stems, words } from '../../ranking/terms.ts';
import { INTENTS } from '../../ranking/thesaurus/intents.ts';
import { RESOURCES } from '../../ranking/thesaurus/resources.ts';

export type Intent = keyof typeof INTENTS;

const MAX_QUERY = 2000;
/** What stands before the verb of a request. */
const LEAD_INS = [
  'please',
  'how (?:do|can|should) (?:i|we|you)',
  'how to',
  '(?:can|could|would|will) (?:you|i|we)',
  "(?:i|we)(?:'d| would)? (?:want|need|like|have) to",
  'help me(?: to)?',
  "let'?s",
  'let me',
  'is there a way to',
  'a tool (?:to|that|for)',
];
const LEAD_IN = new RegExp(String.raw`^(?:\W*(?:${LEAD_INS.join('|')})\b)+`, 'i');

/** A word, or a Chinese character, and what it is compared by. */
interface Token {
  text: string;
  key: string;
}

function tokensOf(text: string): Token[] {
  return words(text).flatMap((word) =>
    hasUnspaced(word)
      ? Array.from(word, (character) => ({ text: character, key: character }))
      : { text: word, key: stems(word).at(-1)! },
  );
}

function textOf(tokens: Token[]): string {
  return tokens.map(({ text }) => (hasUnspaced(text) ? text : ` ${text} `)).join('');
}

/** The stems of the parts of a name. */
export function partsOf(name: string): string[] {
  return words(name).flatMap((word) => {
    const all = stems(word);
    return all.length > 1 ? all.slice(0, -1) : all;
  });
}

/** Longest first, so that "kick off" comes before "kick". */
function phrasesOf<Meaning>(lists: [Meaning, string][]): { meaning: Meaning; phrase: Token[] }[] {
  return lists
    .flatMap(([meaning, list]) =>
      list.split(',').map((text) => ({ meaning, phrase: tokensOf(text) })),
    )
    .sort((a, b) => b.phrase.length - a.phrase.length);
}

const intents = phrasesOf(Object.entries(INTENTS) as [Intent, string][]);
const resources = phrasesOf(
  RESOURCES.trim()
    .split('\n')
    .map((line) => line.split(': ') as [string, string]),
);

/** "Runs" and "settings" are things, and no verbs. */
function intentAt(tokens: Token[], at: number): (typeof intents)[number] | undefined {
  return intents.find(({ phrase }) =>
    phrase.every(({ text }, step) => tokens[at + step]?.text.toLowerCase() === text),
  );
}

/** What the first verb of a tool's name says. */
export function intentOfName(name: string): { intent: Intent; verb: string } | undefined {
  const tokens = tokensOf(name.replace(/[_-]|(?<=[a-z])(?=[A-Z])/g, ' '));
  const found = tokens.flatMap((_, at) => intentAt(tokens, at) ?? []);
  // `post_book_search` searches.
  const isSearch =
    /^(?:get|post)$/.test(found[0]?.phrase[0]?.text ?? '') && found.at(-1)?.meaning === 'list';
  const chosen = isSearch ? found.at(-1) : found[0];
  return chosen && { intent: chosen.meaning, verb: chosen.phrase[0]!.key };
}

/** In English it opens the request, or ends a list of keywords. Elsewhere "test" may be a name. */
function verbOf(tokens: Token[]): { intent: Intent; said: Token[] } | undefined {
  const found = tokens.flatMap(({ text }, at) => {
    const mayBeVerb = at <= 1 || (at === tokens.length - 1 && at <= 3) || hasUnspaced(text);
    const verb = mayBeVerb && intentAt(tokens, at);
    return verb ? { intent: verb.meaning, said: tokens.slice(at, at + verb.phrase.length) } : [];
  });
  return found.find(({ said }) => textOf(said) === '哪些') ?? found[0];
}

function standsAt(phrase: Token[], tokens: Token[], at: number): boolean {
  // The stem of "runs" is also that of "running".
  const fits = ({ text, key }: Token, given?: Token): boolean =>
    given?.key === key && (!text.endsWith('s') || given.text.endsWith('s'));
  return phrase.every((token, step) => fits(token, tokens[at + step]));
}

/** The stems that the tools have in their names, and those in their names or summaries. */
export interface Vocabulary {
  named: Set<string>;
  used: Set<string>;
}

/** `subject` is the request without its verb. */
export function wordingOf(
  query: string,
  { named, used }: Vocabulary,
): { intent?: Intent; subject: string } {
  const tokens = tokensOf(query.slice(0, MAX_QUERY).replace(LEAD_IN, ''));
  const verb = verbOf(tokens);
  const dropped = new Set(verb?.said);
  const added = new Set<string>();
  for (const { meaning, phrase } of resources) {
    const at = tokens.findIndex((_, index) => standsAt(phrase, tokens, index));
    if (at < 0 || !partsOf(meaning).every((stem) => used.has(stem))) continue;
    added.add(meaning);
    // Left in, "image" would find icons, unless a tool goes by that word too.
    const said = tokens.slice(at, at + phrase.length);
    if (!said.every(({ key }) => named.has(key))) said.forEach((token) => dropped.add(token));
  }
  const kept = tokens.map((token) => (dropped.has(token) ? { text: '', key: '' } : token));
  return { intent: verb?.intent, subject: `${textOf(kept)} ${[...added].join(' ')}` };
}
