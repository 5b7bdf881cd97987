// The user's own words outlast every summary. Where they do not all fit, rules go first.
import { wishIn } from '../conversation/compaction.ts';
import type { Event } from '../conversation/events.ts';
import { sum, tokensIn } from './size.ts';

/** Words that set a rule, or lift one. */
const RULE =
  /\b(?:never|not|no|must|only|always|avoid|keep|without|unless|instead|allowed|remember|make sure|use)\b|n['’]t\b|不要|不能|不得|不许|不准|不可|不用|别|勿|禁止|必须|务必|一定|只|始终|保持|保留|记住|注意|可以|改用|改为/i;
const SENTENCE = /[^]{1,400}?(?:[.!?]\s+|[\n。！？；]\s*|$)|[^]{400}/gu;
/** What `belay run` was piped. It is data, though the message holds it. */
const PIPED = /\n\n<input>\n[^]*\n<\/input>$/;
const GAP = '[…] ';
/** A first message that takes no more of the room stays whole. */
const FIRST_SHARE = 0.5;

interface Sentence {
  text: string;
  /** The lowest are kept first. */
  rank: number;
}

export function wordsIn(events: Event[]): string[] {
  const words = events.map((event) => {
    if (event.type === 'answer') return event.note ?? '';
    if (event.type !== 'user' || event.byHand !== undefined) return '';
    return event.compact ? wishIn(event.text) : event.text.replace(PIPED, ` ${GAP}`);
  });
  // What was said again counts where it was said last, but the first message stays first.
  const [first, ...rest] = words.filter(Boolean);
  return first === undefined ? [] : [first, ...[...new Set(rest.reverse())].reverse()];
}

function ranked(messages: string[], tokens: number): Sentence[][] {
  return messages.map((message, index) => {
    const isFirst = index === 0;
    if (isFirst && tokensIn(message) <= tokens * FIRST_SHARE) return [{ text: message, rank: 0 }];
    const isLast = index === messages.length - 1;
    const age = 1 - index / messages.length;
    let firstRoom = tokens * FIRST_SHARE;
    return (message.match(SENTENCE) ?? []).map((text, place) => {
      const isRule = RULE.test(text);
      if (isFirst && (isRule || place === 0) && (firstRoom -= tokensIn(text)) >= 0) {
        return { text, rank: 0 };
      }
      if (isLast && place === 0) return { text, rank: 1 };
      if (isRule) return { text, rank: 2 + age };
      return { text, rank: isFirst || isLast ? 4 : 5 + age };
    });
  });
}

/** The messages, or as many of their sentences as fit, in their order. */
export function gistOf(messages: string[], tokens: number): string[] {
  if (sum(messages, tokensIn) <= tokens) return messages;
  const sentences = ranked(messages, tokens);
  const kept = new Set<Sentence>();
  let left = tokens;
  for (const sentence of sentences.flat().sort((a, b) => a.rank - b.rank)) {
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
