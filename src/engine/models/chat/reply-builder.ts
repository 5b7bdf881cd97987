import type { ToolCall, Usage } from '../../conversation/events.ts';
import type { ModelReply, ModelRequest } from '../model.ts';
import { ThinkTags } from './think-tags.ts';
import type { Echo } from './wire-messages.ts';

/** A model that writes more than this in one reply is stuck, and is treated as cut off. */
const MAX_REPLY_CHARACTERS = 4_000_000;

// Chunks as compatible servers really send them, which is looser than OpenAI's own types.
interface CallDelta {
  index?: number;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | object | null };
  extra_content?: unknown;
}

interface Delta {
  content?: string | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: unknown[] | null;
  tool_calls?: CallDelta[] | null;
}

interface WireUsage {
  prompt_tokens?: number;
  completion_tokens?: number;
  prompt_cache_hit_tokens?: number;
  prompt_tokens_details?: { cached_tokens?: number } | null;
}

export interface Chunk {
  choices?: { delta?: Delta | null; finish_reason?: string | null; usage?: WireUsage }[];
  usage?: WireUsage | null;
}

interface GrowingCall extends ToolCall {
  index?: number;
}

function toUsage(usage: WireUsage): Usage {
  return {
    input: usage.prompt_tokens ?? 0,
    output: usage.completion_tokens ?? 0,
    cached: usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? 0,
  };
}

function startsAnotherCall(call: GrowingCall, delta: CallDelta): boolean {
  if (delta.id && call.id && delta.id !== call.id) return true;
  // With no id or index to go by, a name after whole arguments can only be the next call's.
  return Boolean(delta.function?.name && delta.function.arguments && parses(call.arguments));
}

function parses(json: string): boolean {
  try {
    JSON.parse(json);
    return true;
  } catch {
    return false;
  }
}

/** Joins a stream's chunks into one reply, passing text and reasoning on as they come. */
export class ReplyBuilder {
  /** Unset if the stream ended early. */
  finishReason?: string;
  hasText = false;
  readonly #calls: GrowingCall[] = [];
  readonly #echo: Echo = {};
  readonly #onDelta: ModelRequest['onDelta'];
  readonly #content: ThinkTags;
  #usage?: Usage;
  #characters = 0;

  constructor(onDelta: ModelRequest['onDelta']) {
    this.#onDelta = (type, text) => {
      this.hasText ||= type === 'text';
      this.#characters += text.length;
      onDelta(type, text);
    };
    this.#content = new ThinkTags(this.#onDelta);
  }

  get overlong(): boolean {
    return this.#characters > MAX_REPLY_CHARACTERS;
  }

  add(chunk: Chunk): void {
    const choice = chunk.choices?.[0];
    const usage = chunk.usage ?? choice?.usage;
    if (usage) this.#usage = toUsage(usage);
    if (choice?.delta) this.#addDelta(choice.delta);
    if (choice?.finish_reason) this.finishReason = choice.finish_reason;
    if (this.overlong) this.finishReason = 'length';
  }

  build(): ModelReply {
    this.#content.end();
    return {
      calls: this.#calls.map(({ id, name, arguments: json }) => ({ id, name, arguments: json })),
      truncated: this.finishReason === 'length',
      usage: this.#usage,
      echo: Object.keys(this.#echo).length > 0 ? this.#echo : undefined,
    };
  }

  #addDelta(delta: Delta): void {
    const reasoning = delta.reasoning_content || delta.reasoning;
    if (reasoning) this.#onDelta('reasoning', reasoning);
    if (delta.reasoning_content) this.#echo.reasoningContent = true;
    if (delta.reasoning_details?.length) {
      (this.#echo.reasoningDetails ??= []).push(...delta.reasoning_details);
    }
    if (delta.content) this.#content.write(delta.content);
    for (const call of delta.tool_calls ?? []) this.#addToCall(call);
  }

  #addToCall(delta: CallDelta): void {
    let call = this.#calls.findLast(({ index }) => index === (delta.index ?? index));
    if (!call || startsAnotherCall(call, delta)) {
      call = { index: delta.index, id: '', name: '', arguments: '' };
      this.#calls.push(call);
    }
    const piece = delta.function?.arguments ?? '';
    const json = typeof piece === 'string' ? piece : JSON.stringify(piece);
    call.id ||= delta.id ?? '';
    call.name ||= delta.function?.name ?? '';
    call.arguments += json;
    this.#characters += json.length;
    if (delta.extra_content) {
      (this.#echo.extraContent ??= {})[this.#calls.indexOf(call)] = delta.extra_content;
    }
  }
}
