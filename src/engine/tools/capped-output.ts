import { closeSync, openSync, writeFileSync } from 'node:fs';
import { errorText } from '../conversation/messages.ts';
import { MAX_RESULT_BYTES } from './tool.ts';

const HEAD_BYTES = 6_000;
const TAIL_BYTES = 10_000;
const MAX_SAVED_BYTES = 64_000_000;
/** Longer lines are wrapped in the saved copy, so that it can be read and searched by line. */
const WRAP_COLUMN = 2_000;

/** A character cut in two decodes as U+FFFD, which is dropped. */
function headOf(text: string): string {
  return Buffer.from(text.slice(0, HEAD_BYTES))
    .toString('utf8', 0, HEAD_BYTES)
    .replace(/\uFFFD+$/, '');
}

function tailOf(text: string): string {
  return Buffer.from(text.slice(-TAIL_BYTES))
    .subarray(-TAIL_BYTES)
    .toString()
    .replace(/^\uFFFD+/, '');
}

/** Collects a call's output in flat memory. What is too long for the model is saved to a file. */
export class CappedOutput {
  readonly #newPath: () => string;
  #bytes = 0;
  /** Everything while it fits, and the tail from then on. */
  #text = '';
  #head?: string;
  #file?: { path: string; descriptor: number };
  #column = 0;
  #saveFault?: string;

  constructor(newPath: () => string) {
    this.#newPath = newPath;
  }

  write(text: string): void {
    const before = this.#bytes;
    this.#bytes += Buffer.byteLength(text);
    this.#text += text;
    if (this.#bytes <= MAX_RESULT_BYTES) return;

    if (before < MAX_SAVED_BYTES) this.#save(this.#head === undefined ? this.#text : text);
    this.#head ??= headOf(this.#text);
    this.#text = this.#text.slice(-TAIL_BYTES);
  }

  /** Adds a last paragraph, and returns the text for the model. */
  end(last: string): string {
    const separator = last && this.#text && !this.#text.endsWith('\n') ? '\n' : '';
    this.write(separator + last);
    if (this.#head === undefined) return this.#text;
    if (this.#file) closeSync(this.#file.descriptor);
    const notice = `[${this.#bytes} bytes in all, so the middle is left out. ${this.#whereIsTheRest()}]`;
    return `${this.#head}\n${notice}\n${tailOf(this.#text)}`;
  }

  #whereIsTheRest(): string {
    if (this.#saveFault) return `It could not be saved: ${this.#saveFault}`;
    const part = this.#bytes > MAX_SAVED_BYTES ? 'The first 64 MB are' : 'The whole is';
    return `${part} in ${this.#file?.path}, with long lines wrapped. Use search_files or read_file on it.`;
  }

  #save(text: string): void {
    if (this.#saveFault) return;
    try {
      if (!this.#file) {
        const path = this.#newPath();
        this.#file = { path, descriptor: openSync(path, 'wx', 0o600) };
      }
      writeFileSync(this.#file.descriptor, this.#wrap(text));
    } catch (error) {
      this.#saveFault = errorText(error);
    }
  }

  #wrap(text: string): string {
    let wrapped = '';
    let copied = 0;
    let lineStart = -this.#column;
    for (let from = 0; from < text.length;) {
      const newline = text.indexOf('\n', from);
      const lineEnd = newline < 0 ? text.length : newline;
      while (lineEnd - lineStart > WRAP_COLUMN) {
        lineStart += WRAP_COLUMN;
        if (lineStart > 0 && (text.codePointAt(lineStart - 1) ?? 0) > 0xffff) lineStart--;
        wrapped += `${text.slice(copied, lineStart)}\n`;
        copied = lineStart;
      }
      from = lineEnd + 1;
      if (newline >= 0) lineStart = from;
    }
    this.#column = text.length - lineStart;
    return wrapped + text.slice(copied);
  }
}
