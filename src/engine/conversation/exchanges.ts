// What a request is made of. A reply stays in one exchange with its results, so nothing parts them.
import type { Compaction, Summary } from './compaction.ts';
import type { ToolCall } from './events.ts';
import type { Image } from './user-message.ts';

export interface AssistantMessage {
  role: 'assistant';
  model: string;
  text: string;
  reasoning: string;
  calls: ToolCall[];
  echo?: Record<string, unknown>;
  /** Something before it has changed since it was given, so a signature over all that is void. */
  moved?: true;
}

export type ModelMessage =
  | { role: 'user'; text: string; images?: Image[] }
  | { role: 'tool'; call: string; text: string }
  | AssistantMessage;

/** A part of a message. It is replaced, and never changed. */
export interface Piece {
  /** `words` are the user's or Belay's own. A handle can stand in for any of the rest. */
  kind: 'words' | 'guidance' | 'result' | 'context' | 'images';
  /** For a result, the id of its call. */
  key: string;
  seq: number;
  text: string;
  /** The name of a context. */
  label?: string;
  images?: Image[];
  /** The text before it was first replaced. */
  original?: string;
}

/** A reply and all that answers it. The first of a request has no reply. */
export interface Exchange {
  /** That of the reply's `round`. */
  seq: number;
  reply?: AssistantMessage;
  results: Piece[];
  /** They make one message, since some chat templates refuse two of the user's in a row. */
  said: Piece[];
}

export function noteOf(text: string): string {
  return `<note>${text}</note>`;
}

export function contextOf(label: string, text: string): string {
  return `<context name=${JSON.stringify(label)}>\n${text}\n</context>`;
}

export function piecesOf({ results, said }: Exchange): Piece[] {
  return [...results, ...said];
}

export function messagesOf({ reply, results, said }: Exchange): ModelMessage[] {
  const messages: ModelMessage[] = reply ? [reply] : [];
  for (const { key, text } of results) {
    messages.push({ role: 'tool', call: key, text: text || 'The result is lost.' });
  }
  const texts = said.map(({ label, text }) =>
    label === undefined ? text : contextOf(label, text),
  );
  const text = texts.filter(Boolean).join('\n\n');
  const images = said.flatMap((piece) => piece.images ?? []);
  if (text) messages.push({ role: 'user', text, ...(images.length > 0 && { images }) });
  return messages;
}

export function withText(piece: Piece, text: string): Piece {
  return { ...piece, text, images: undefined, original: piece.original ?? piece.text };
}

export function compacted(
  exchanges: readonly Exchange[],
  { replaced = {}, summary }: Pick<Compaction, 'replaced' | 'summary'>,
): Exchange[] {
  const replace = (piece: Piece): Piece =>
    Object.hasOwn(replaced, piece.key) ? withText(piece, replaced[piece.key]!) : piece;
  return (summary ? summedUp(exchanges, summary) : exchanges).map((exchange) => ({
    ...exchange,
    results: exchange.results.map(replace),
    said: exchange.said.map(replace),
  }));
}

function summedUp(exchanges: readonly Exchange[], { upTo, opening }: Summary): Exchange[] {
  const gone = exchanges.filter(({ seq }) => seq < upTo);
  const later = gone.flatMap(({ said }) => said).filter(({ seq }) => seq >= upTo);
  const start: Piece = { kind: 'words', key: '', seq: 0, text: opening };
  return [{ seq: 0, results: [], said: [start, ...later] }, ...exchanges.slice(gone.length)];
}
