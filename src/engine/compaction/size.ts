// How large a request is, without the model's tokenizer.
import type { EventOf } from '../conversation/events.ts';
import { type AssistantMessage, type Exchange, type Piece } from '../conversation/exchanges.ts';
import type { RequestView } from '../conversation/request.ts';
import { sum } from '../sum.ts';

const IMAGE_TOKENS = 1_600;
/** For the marks around a message or a call. */
const FRAME_TOKENS = 16;
/** Instructions are plain English, which takes fewer tokens than code and logs. */
const PROSE = 0.8;
/** A lower count is not believed: some servers leave out what they had cached. */
const LEAST_SCALE = 0.4;

/** On the high side: a third for a letter, and 1.2 for a Chinese character. */
export function tokensIn(text: string): number {
  return Math.ceil(text.length / 3 + (Buffer.byteLength(text) - text.length) * 0.43);
}

function remembered<Part extends object>(sizeOf: (part: Part) => number): (part?: Part) => number {
  const sizes = new WeakMap<Part, number>();
  return (part) => {
    if (!part) return 0;
    let size = sizes.get(part);
    if (size === undefined) sizes.set(part, (size = sizeOf(part)));
    return size;
  };
}

export const sizeOfPiece = remembered<Piece>(
  ({ text, label = '', images = [] }) =>
    FRAME_TOKENS + tokensIn(label) + tokensIn(text) + images.length * IMAGE_TOKENS,
);

export const sizeOfReply = remembered<AssistantMessage>(
  ({ text, reasoning, calls }) =>
    FRAME_TOKENS +
    tokensIn(text) +
    tokensIn(reasoning) +
    sum(calls, (call) => FRAME_TOKENS + tokensIn(call.name) + tokensIn(call.arguments)),
);

export const sizeOfPrefix = remembered<EventOf<'prefix'>>(({ system, tools }) =>
  Math.ceil(PROSE * (tokensIn(system) + tokensIn(JSON.stringify(tools)))),
);

export function sizeOf({ reply, results, said }: Exchange): number {
  return sizeOfReply(reply) + sum(results, sizeOfPiece) + sum(said, sizeOfPiece);
}

export interface Fill {
  /** Of the next request. */
  tokens: number;
  /** How many tokens the model has counted for each that was estimated. */
  scale: number;
}

/** What the service counted last time, and an estimate of what has come since. */
export function fillOf({ prefix, exchanges, measured }: RequestView, model: string): Fill {
  const estimate = sizeOfPrefix(prefix) + sum(exchanges, sizeOf);
  if (measured?.model !== model) return { tokens: estimate, scale: 1 };
  const added = sizeOf(exchanges.at(-1)!);
  const scale = Math.max(LEAST_SCALE, measured.tokens / (estimate - added));
  return { tokens: Math.ceil((estimate - added) * scale + added * Math.max(1, scale)), scale };
}
