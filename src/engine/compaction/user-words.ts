// The user's own words outlast every summary. Where they do not all fit, rules go first.
import { wishIn } from '../conversation/compaction.ts';
import type { Event } from '../conversation/events.ts';
import { anyOf } from '../regexps.ts';
import { sum } from '../sum.ts';
import { tokensIn } from './size.ts';

/** Words that set a rule, or lift one. */
const RULE = anyOf(
  [
    /\b(?:never|not|no|avoid|without|unless)\b|n['’]t\b/,
    /\b(?:must|only|always|keep|instead|allowed|remember|make sure|use)\b/,
    /不要|不能|不得|不许|不准|不可|不用|别|勿|禁止/,
    /必须|务必|一定|只|始终|保持|保留|记住|注意|可以|改用|改为/,
  ],
  'i',
);
const SENTENCE = /[^]{1,400}?(?:[.!?]\s+|[\n。！？；]\s*|$)|[^]{400}/gu;
const PIPED = { start: '\n\n<input>\n', end: '\n</input>' };
const GAP = '[…] ';
/** Of the room: what the first message is sure of, and what the rules of any other are. */
const SHARES = { first: 0.5, other: 0.25 };
/** So short a message is taken for an instruction, in whatever words or language. */
const SHORT_TOKENS = 40;
/** In the order in which they are kept. */
const RANKS = { goal: 0, latest: 1, rule: 2, short: 3, furtherRule: 4, atAnEnd: 5, rest: 6 };

interface Sentence {
  text: string;
  rank: number;
}

/** What `belay run` was piped is data, though the message holds it. */
export function splitPiped(text: string): { words: string; piped: string } {
  const start = text.endsWith(PIPED.end) ? text.indexOf(PIPED.start) : -1;
  if (start < 0) return { words: text, piped: '' };
  const piped = text.slice(start + PIPED.start.length, -PIPED.end.length);
  return { words: text.slice(0, start), piped };
}

export function wordsIn(events: Event[]): string[] {
  const messages = events.map((event) => {
    if (event.type === 'answer') return event.note ?? '';
    if (event.type !== 'user' || event.byHand !== undefined) return '';
    if (event.compact) return wishIn(event.text);
    const { words, piped } = splitPiped(event.text);
    return piped ? `${words} ${GAP}` : words;
  });
  // What was said again counts where it was said last, but the first message stays first.
  const [first, ...rest] = messages.filter(Boolean);
  return first === undefined ? [] : [first, ...[...new Set(rest.reverse())].reverse()];
}

function ranked(message: string, isFirst: boolean, isLast: boolean, tokens: number): Sentence[] {
  const share = tokens * SHARES[isFirst ? 'first' : 'other'];
  const size = tokensIn(message);
  if (isFirst && size <= share) return [{ text: message, rank: RANKS.goal }];
  let used = 0;
  function rankOf(text: string, place: number): number {
    const isRule = RULE.test(text) || (isFirst && place === 0);
    // A pasted log is full of such words, so every message's first rule ranks above a second one.
    const before = used / share;
    if (isRule) used += tokensIn(text);
    if (isRule && isFirst && used <= share) return RANKS.goal;
    if (isLast && place === 0) return RANKS.latest;
    if (isRule) return before < 1 ? RANKS.rule + before : RANKS.furtherRule;
    if (size <= SHORT_TOKENS) return RANKS.short;
    return isFirst || isLast ? RANKS.atAnEnd : RANKS.rest;
  }
  return (message.match(SENTENCE) ?? []).map((text, at) => ({ text, rank: rankOf(text, at) }));
}

/** Only the sentences that set or lift a rule, as many as fit. */
export function rulesIn(events: Event[], tokens: number): string[] {
  const rules = wordsIn(events).map((message) =>
    (message.match(SENTENCE) ?? []).filter((sentence) => RULE.test(sentence)).join(''),
  );
  return gistOf(rules.filter(Boolean), tokens);
}

/** The messages, or as many of their sentences as fit, in their order. */
export function gistOf(messages: string[], tokens: number): string[] {
  if (sum(messages, tokensIn) <= tokens) return messages;
  const last = messages.length - 1;
  const sentences = messages.map((each, index) =>
    ranked(each, index === 0, index === last, tokens),
  );
  // Within a rank, the newer message goes first.
  const inOrder = sentences
    .toReversed()
    .flat()
    .sort((a, b) => a.rank - b.rank);
  const kept = new Set<Sentence>();
  let left = tokens;
  for (const sentence of inOrder) {
    const size = tokensIn(sentence.text + GAP + GAP);
    if (size > left) continue;
    kept.add(sentence);
    left -= size;
  }
  return sentences
    .filter((message) => message.some((sentence) => kept.has(sentence)))
    .map((message) => {
      const texts = message.map((sentence) => (kept.has(sentence) ? sentence.text : GAP));
      return texts.filter((text, at) => text !== GAP || texts[at - 1] !== GAP).join('');
    });
}
