/* oxlint-disable no-control-regex */
import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { toLf } from '../files/lines.ts';

/** Node's own stripVTControlCharacters leaves most of a window title behind. */
const ESCAPE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g;
/** An escape sequence, or a CRLF, that the next chunk may finish. */
const UNFINISHED = /(?:\x1b(?:\[[0-?]*[ -/]*|\][^\x07\x1b\n]*\x1b?|[ -/]*)|\r)$/;
const COLOUR = /^\x1b\[[\d;:]*m$/;
const LONGEST_ESCAPE = 2000;

export function withoutEscapes(text: string): string {
  return text.replace(ESCAPE, '');
}

/**
 * Passes a stream on as text without escapes, and to `coloured` with those that set colours.
 * Returns a function that flushes it and stops.
 */
export function forwardText(
  stream: Readable,
  output: (text: string) => void,
  coloured?: (text: string) => void,
): () => void {
  // The stream's other listeners still get its bytes.
  const decoder = new StringDecoder();
  let held = '';
  const send = (text: string): void => {
    if (!text) return;
    output(toLf(withoutEscapes(text)));
    coloured?.(toLf(text.replace(ESCAPE, (escape) => (COLOUR.test(escape) ? escape : ''))));
  };
  const onData = (chunk: Buffer): void => {
    const text = held + decoder.write(chunk);
    held = UNFINISHED.exec(text.slice(-LONGEST_ESCAPE))?.[0] ?? '';
    send(text.slice(0, text.length - held.length));
  };
  stream.on('data', onData);
  return () => {
    // The stream goes on flowing, or a background job would block on its next line.
    stream.off('data', onData).resume();
    send(held + decoder.end());
  };
}
