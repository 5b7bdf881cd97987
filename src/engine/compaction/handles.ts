// The first step of a compaction: data is stored, and a handle takes its place.
import { type Exchange, noteOf, type Piece, piecesOf } from '../conversation/exchanges.ts';
import type { Outputs } from '../store/outputs.ts';
import { sum } from '../sum.ts';
import { CappedOutput } from '../tools/capped-output.ts';
import { clipped, fairShare, newest } from './fit.ts';
import { sizeOfPiece } from './size.ts';

/** A piece with only a handle has about this many tokens. */
const HANDLE_TOKENS = 60;
const IMAGES_GONE = noteOf('An image is left out here, to make room.');

/** How many tokens each of these pieces may keep. */
export type Cuts = Map<Piece, number>;

/** Undefined if it cannot be stored. */
export function store(text: string, outputs: Outputs): string | undefined {
  const output = new CappedOutput(outputs);
  output.write(text);
  return output.within(0).handle;
}

/** An image of the user's. Those of results come with a note. */
export function isPasted({ images, text }: Piece): boolean {
  return images !== undefined && text === '';
}

function isWorthCutting(piece: Piece): boolean {
  return piece.kind !== 'words' && sizeOfPiece(piece) > 2 * HANDLE_TOKENS;
}

/** All but the newest `spared` tokens of it. Rules and skills hold however old they are. */
export function oldData(exchanges: Exchange[], spared: number): Cuts {
  const data = exchanges
    .flatMap(piecesOf)
    .filter((each) => isWorthCutting(each) && each.kind !== 'guidance');
  const old = data.slice(0, data.length - newest(data, spared, sizeOfPiece).length);
  return new Map(old.map((piece) => [piece, 0]));
}

/** What the model has yet to read is cut only as far as it must be. */
export function excessIn(pieces: Piece[], tokens: number): Cuts {
  const data = pieces.filter((piece) => isWorthCutting(piece) && !isPasted(piece));
  const room = tokens - sum(pieces, sizeOfPiece) + sum(data, sizeOfPiece);
  if (sum(data, sizeOfPiece) <= room) return new Map();
  // An image cannot be clipped, and a text can be fetched back.
  const images = data.filter((piece) => piece.images);
  const texts = data.filter((piece) => !piece.images);
  const kept = newest(images, room - texts.length * HANDLE_TOKENS, sizeOfPiece);
  const share = fairShare(texts.map(sizeOfPiece), room - sum(kept, sizeOfPiece));
  const cuts: Cuts = new Map(images.slice(0, images.length - kept.length).map((each) => [each, 0]));
  for (const text of texts) if (sizeOfPiece(text) > share) cuts.set(text, share);
  return cuts;
}

export function savedBy(cuts: Cuts, pieces: Piece[]): number {
  return sum(pieces, (piece) =>
    cuts.has(piece) ? sizeOfPiece(piece) - Math.max(HANDLE_TOKENS, cuts.get(piece)!) : 0,
  );
}

/** What stands in for a piece. `known` is the handle of a result that was stored when it came. */
export function standIn(piece: Piece, tokens: number, outputs: Outputs, known?: string): string {
  if (piece.images) return IMAGES_GONE;
  const text = piece.original ?? piece.text;
  const handle = known && outputs.pathOf(known) ? known : store(text, outputs);
  const notice = handle
    ? `[Left out to make room. analyze_output with handle ${handle} and offset 1 gives it back.]`
    : '[Left out to make room. It could not be stored.]';
  return tokens > 2 * HANDLE_TOKENS
    ? clipped(text, tokens - HANDLE_TOKENS / 2, `\n${notice}\n`)
    : notice;
}
