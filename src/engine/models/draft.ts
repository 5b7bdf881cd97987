import type { ToolCall, Usage } from '../conversation/events.ts';
import type { ProblemCode } from '../conversation/messages.ts';
import { type Attempt, fault } from './faults.ts';
import type { ModelReply, ModelRequest } from './model.ts';

/** A model that writes more than this in one reply is stuck, and is treated as cut off. */
const MAX_REPLY_CHARACTERS = 4_000_000;
const AT_OUTPUT_LIMIT = ['length', 'max_tokens', 'max_output_tokens'];
/** These end a stream in good order, though its reply is not whole. */
const BROKEN_ENDINGS = new Map<string, ProblemCode>([
  ['error', 'cut-stream'],
  ['insufficient_system_resource', 'cut-stream'],
  ['content_filter', 'filtered'],
  ['refusal', 'filtered'],
  ['model_context_window_exceeded', 'overflow'],
]);

/** A reply while it streams in, in any format. Text and reasoning are passed on as they come. */
export class Draft {
  readonly calls: ToolCall[] = [];
  usage?: Usage;
  /** Why the model stopped, in the service's word. Unset if the stream ended early. */
  ending?: string;
  /** The characters of each that were passed on. */
  readonly written = { text: 0, reasoning: 0 };
  readonly #onDelta: ModelRequest['onDelta'];
  #inArguments = 0;

  constructor(onDelta: ModelRequest['onDelta']) {
    this.#onDelta = onDelta;
  }

  get overlong(): boolean {
    return this.written.text + this.written.reasoning + this.#inArguments > MAX_REPLY_CHARACTERS;
  }

  write(type: 'text' | 'reasoning', text: string): void {
    if (!text) return;
    this.written[type] += text.length;
    this.#onDelta(type, text);
  }

  /** Sets a further piece of text or reasoning apart from the one before. */
  newParagraph(type: 'text' | 'reasoning'): void {
    if (this.written[type] > 0) this.write(type, '\n\n');
  }

  addCall(id: string, name: string): ToolCall {
    const call = { id, name, arguments: '' };
    this.calls.push(call);
    return call;
  }

  addArguments(call: ToolCall, json: string): void {
    call.arguments += json;
    this.#inArguments += json.length;
  }

  /** The reply, if it can be used. */
  finish(attempt: Attempt): ModelReply {
    const { calls, usage, written } = this;
    const ending = this.overlong ? 'length' : this.ending;
    if (!ending) throw fault('cut-stream', attempt);
    const truncated = AT_OUTPUT_LIMIT.includes(ending);
    const isEmpty = written.text === 0 && calls.length === 0 && !truncated;
    const code = BROKEN_ENDINGS.get(ending) ?? (isEmpty ? 'empty-reply' : undefined);
    if (!code) return { calls, truncated, usage };
    throw Object.assign(fault(code, attempt, { detail: `Finish reason: ${ending}` }), { usage });
  }
}

/** Writes one format's events into a draft. */
export interface Reader<Event> {
  add(event: Event): void;
  /** Gives what the service wants to see again with this reply. */
  end(): ModelReply['echo'];
}
