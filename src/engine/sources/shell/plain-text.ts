/* oxlint-disable no-control-regex */
import type { Readable } from 'node:stream';
import { toLf } from '../files/lines.ts';

/** Node's own stripVTControlCharacters leaves most of a window title behind. */
const ESCAPE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g;
/** An escape sequence, or a CRLF, that the next chunk may finish. */
const UNFINISHED = /(?:\x1b(?:\[[0-?]*[ -/]*|\][^\x07\x1b\n]*\x1b?|[ -/]*)|\r)$/;
const LONGEST_ESCAPE = 2000;

/** Passes a stream on as text without escapes. Returns a function that flushes it and stops. */
export function forwardText(stream: Readable, output: (text: string) => void): () => void {
  let held = '';
  const send = (text: string): void => {
    if (text) output(toLf(text.replace(ESCAPE, '')));
  };
  const onData = (chunk: string): void => {
    const text = held + chunk;
    held = UNFINISHED.exec(text.slice(-LONGEST_ESCAPE))?.[0] ?? '';
    send(text.slice(0, text.length - held.length));
  };
  stream.setEncoding('utf8').on('data', onData);
  return () => {
    // The stream goes on flowing, or a background job would block on its next line.
    stream.off('data', onData).resume();
    send(held);
  };
}
