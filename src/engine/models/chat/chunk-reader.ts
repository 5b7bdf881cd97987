import type { ToolCall, Usage } from '../../conversation/events.ts';
import type { Draft, Reader } from '../draft.ts';
import { isJsonObject } from '../wire.ts';
import { ThinkTags } from './think-tags.ts';
import type { Echo, ReasoningDetail } from './wire-messages.ts';

// Chunks as compatible servers really send them, which is looser than OpenAI's own types.
interface CallDelta {
  index?: number;
  id?: string | null;
  function?: { name?: string | null; arguments?: string | object | null };
  extra_content?: unknown;
}

/** Mistral has `thinking` for a part that is reasoning, and Databricks has `summary`. */
interface Part {
  text?: string;
  thinking?: Part[];
  summary?: Part[];
}

interface Delta {
  content?: string | Part[] | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: ReasoningDetail[] | null;
  tool_calls?: CallDelta[] | null;
}

interface WireUsage {
  prompt_tokens?: number;
  completion_tokens?: number;
  total_tokens?: number;
  prompt_cache_hit_tokens?: number;
  cached_tokens?: number;
  prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null;
  cost?: unknown;
}

export interface Chunk {
  choices?: { delta?: Delta | null; finish_reason?: string | null; usage?: WireUsage }[];
  usage?: WireUsage | null;
}

const GROWING_FIELDS = new Map<string | undefined, 'text' | 'summary'>([
  ['reasoning.text', 'text'],
  ['reasoning.summary', 'summary'],
]);

function toUsage(usage: WireUsage): Usage {
  const { prompt_tokens: input, prompt_tokens_details: details, cost } = usage;
  // Gemini counts its thinking in the total alone.
  const beyondInput = input ? (usage.total_tokens ?? 0) - input : 0;
  return {
    input: input ?? 0,
    output: Math.max(usage.completion_tokens ?? 0, beyondInput),
    cached: details?.cached_tokens ?? usage.prompt_cache_hit_tokens ?? usage.cached_tokens ?? 0,
    written: details?.cache_write_tokens || undefined,
    cost: typeof cost === 'number' ? cost : undefined,
  };
}

function startsAnotherCall(call: ToolCall, delta: CallDelta): boolean {
  if (delta.id && call.id && delta.id !== call.id) return true;
  // With no id or index to go by, a name after whole arguments can only be the next call's.
  return Boolean(delta.function?.name && delta.function.arguments && isJsonObject(call.arguments));
}

export class ChunkReader implements Reader<Chunk> {
  readonly #draft: Draft;
  readonly #content: ThinkTags;
  readonly #echo: Echo = {};
  /** The latest call with each index. */
  readonly #calls = new Map<number | undefined, ToolCall>();

  constructor(draft: Draft) {
    this.#draft = draft;
    this.#content = new ThinkTags((type, text) => draft.write(type, text));
  }

  add(chunk: Chunk): void {
    const choice = chunk.choices?.[0];
    const usage = chunk.usage ?? choice?.usage;
    if (usage) this.#draft.usage = toUsage(usage);
    if (choice?.delta) this.#addDelta(choice.delta);
    if (choice?.finish_reason) this.#draft.ending = choice.finish_reason;
  }

  end(): Echo | undefined {
    this.#content.end();
    return Object.keys(this.#echo).length > 0 ? this.#echo : undefined;
  }

  #addDelta(delta: Delta): void {
    this.#draft.write('reasoning', delta.reasoning_content || delta.reasoning || '');
    if (delta.reasoning_content) this.#echo.reasoningContent = true;
    for (const piece of delta.reasoning_details ?? []) this.#addDetail(piece);
    if (Array.isArray(delta.content)) for (const part of delta.content) this.#addPart(part);
    else if (delta.content) this.#content.write(delta.content);
    for (const call of delta.tool_calls ?? []) this.#addToCall(call);
  }

  #addPart({ text, thinking, summary }: Part): void {
    for (const thought of thinking ?? summary ?? []) {
      this.#draft.write('reasoning', thought.text ?? '');
    }
    if (text) this.#content.write(text);
  }

  /** A block of reasoning comes in pieces, the last with a signature that holds for the whole. */
  #addDetail(piece: ReasoningDetail): void {
    const details = (this.#echo.reasoningDetails ??= []);
    const last = details.at(-1);
    const field = GROWING_FIELDS.get(piece.type);
    if (!field || !last || last.type !== piece.type || last.signature) {
      details.push(piece);
      return;
    }
    last[field] = (last[field] ?? '') + (piece[field] ?? '');
    last.signature = piece.signature;
    last.format ??= piece.format;
  }

  #addToCall(delta: CallDelta): void {
    const { calls } = this.#draft;
    let call = typeof delta.index === 'number' ? this.#calls.get(delta.index) : calls.at(-1);
    if (!call || startsAnotherCall(call, delta)) {
      call = this.#draft.addCall('', '');
      this.#calls.set(delta.index, call);
    }
    const piece = delta.function?.arguments ?? '';
    call.id ||= delta.id ?? '';
    call.name ||= delta.function?.name ?? '';
    this.#draft.addArguments(call, typeof piece === 'string' ? piece : JSON.stringify(piece));
    if (delta.extra_content) {
      (this.#echo.extraContent ??= {})[calls.indexOf(call)] = delta.extra_content;
    }
  }
}
