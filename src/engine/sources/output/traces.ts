// Joins the lines of a stack trace into one entry: its message, where it arose and its root cause.
import { anyOf } from '../../regexps.ts';
import type { Line } from './lines.ts';

export interface Entry extends Line {
  /** The telling lines of its stack trace. */
  trace?: string[];
}

const STARTS_FRAMES = anyOf([
  // Java, Node and .NET, also behind a logger's prefix
  /(?:^\s|\t| {3})at \S.*(?:\)|:\d+|:line \d+)(?: \{| ~?\[.*\])?$/,
  /^\s+from \S+:\d+:in /, // Ruby
  /^#\d+ +(?:0x|\/)/, // gdb and PHP
  /^goroutine \d+ .*\]:$/,
  /^stack backtrace:$/, // Rust
]);
/** These are frames only inside a trace. */
const FURTHER_FRAME = anyOf([
  /\s\.\.\. \d+ (?:more|common frames|lines matching)/, // Java and Node
  /^\t\S+:\d+|^[\w./*()[\]-]+\(.*\)$|^created by /, // Go
  /^ +\d+: +\S/, // Rust
  /^#\d+ /, // gdb and PHP
]);
/** Python and Rust give the message after this line. */
const OPENER = /Traceback \(most recent call last\):$|thread '.*panicked at .*:$/;
const CAUSE = /Caused by: .*/;
const PLACE = /:\d+|line \d+|\(\d+\)/;
const LIBRARY =
  /node_modules|node:|at (?:java|jdk|sun)\b|-packages|\/lib\/python|\/rustc\/|\/runtime\//;

interface Trace {
  number: number;
  message?: string;
  /** The width of what a logger puts before each line. */
  margin: number;
  frame?: string;
  cause?: string;
}

export class Traces {
  readonly #emit: (entry: Entry) => void;
  /** The last line, which may turn out to be the message of a trace. */
  #held?: Line;
  #open?: Trace;

  constructor(emit: (entry: Entry) => void) {
    this.#emit = emit;
  }

  add(line: Line): void {
    const { number, text } = line;
    if (text.trim() === '') return;
    if (this.#open && extend(this.#open, text)) return;

    if (STARTS_FRAMES.test(text)) {
      const head = this.#held ?? line;
      this.#held = undefined;
      this.#open = { number: head.number, message: head.text, margin: 0 };
      extend(this.#open, text);
      return;
    }
    this.flush();
    const opener = OPENER.exec(text);
    if (!opener) this.#held = line;
    else if (!PLACE.test(opener[0])) this.#open = { number, margin: opener.index };
    else this.#open = { number, margin: opener.index, frame: opener[0] };
  }

  flush(): void {
    if (this.#held) this.#emit(this.#held);
    if (this.#open) {
      const { number, message = 'Traceback', frame, cause } = this.#open;
      this.#emit({
        number,
        text: message,
        trace: [frame, cause].filter((part) => part !== undefined),
      });
    }
    this.#held = this.#open = undefined;
  }
}

/** Returns false if the line is no part of the trace. */
function extend(trace: Trace, text: string): boolean {
  if (trace.message === undefined) {
    const own = text.slice(trace.margin);
    if (!/^\s/.test(own)) trace.message = text;
    // Python lists the innermost frame last.
    else if (/^\s+File "/.test(own) && (isOwn(own) || !isOwn(trace.frame))) trace.frame = own;
    return true;
  }
  const cause = CAUSE.exec(text);
  if (cause) trace.cause = cause[0];
  else if (!STARTS_FRAMES.test(text) && !FURTHER_FRAME.test(text)) return false;
  else if (!isOwn(trace.frame)) {
    const frame = /\bat \S.*/.exec(text)?.[0] ?? text;
    if (PLACE.test(frame) && (!trace.frame || isOwn(frame))) trace.frame = frame;
  }
  return true;
}

function isOwn(frame: string | undefined): boolean {
  return frame !== undefined && !LIBRARY.test(frame);
}
