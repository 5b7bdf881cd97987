import type OpenAI from 'openai';
import type { Config } from '../../config/schema.ts';
import type { Problem, ProblemCode } from '../../conversation/messages.ts';
import type { ModelMessage } from '../../conversation/request.ts';
import { explain, fault } from '../faults.ts';
import type { Model, ModelReply, ModelRequest } from '../model.ts';
import { type Connection, PROVIDERS } from '../providers.ts';
import { createClient, patienceFor } from './client.ts';
import { type Chunk, ReplyBuilder } from './reply-builder.ts';
import { toWire } from './wire-messages.ts';

type Body = OpenAI.ChatCompletionCreateParamsStreaming;
export type ModelConnection = Connection & { model: string };
export type ModelLimits = Pick<Config, 'maxOutputTokens' | 'stallSeconds'>;

/** Finish reasons that end a stream in good order, though its reply is not whole. */
const BROKEN_ENDINGS = new Map<string, ProblemCode>([
  ['error', 'cut-stream'],
  ['insufficient_system_resource', 'cut-stream'],
  ['content_filter', 'filtered'],
]);

/** A model behind the chat completions API. */
export class ChatModel implements Model {
  readonly name: string;
  readonly #connection: ModelConnection;
  readonly #limits: ModelLimits;
  readonly #client: OpenAI;
  readonly #wire = new WeakMap<ModelMessage, OpenAI.ChatCompletionMessageParam>();

  constructor(connection: ModelConnection, limits: ModelLimits) {
    this.name = connection.model;
    this.#connection = connection;
    this.#limits = limits;
    this.#client = createClient(connection, patienceFor(connection, limits.stallSeconds));
  }

  async complete(request: ModelRequest): Promise<ModelReply> {
    const body = this.#body(request);
    const builder = new ReplyBuilder(request.onDelta);
    await this.#stream(body, builder, request.signal);
    const reply = builder.build();
    if (!builder.finishReason) throw fault('cut-stream', this.#connection);
    const detail = `Finish reason: ${builder.finishReason}`;
    const broken = BROKEN_ENDINGS.get(builder.finishReason);
    if (broken) throw fault(broken, this.#connection, { detail });
    if (!builder.hasText && reply.calls.length === 0 && !reply.truncated) {
      throw fault('empty-reply', this.#connection, { detail });
    }
    const { cutsPrompt } = PROVIDERS[this.#connection.provider];
    return { ...reply, warning: cutsPrompt ? promptCut(body, reply) : undefined };
  }

  async #stream(body: Body, builder: ReplyBuilder, signal?: AbortSignal): Promise<void> {
    let begun = false;
    try {
      const { data, response } = await this.#client.chat.completions
        .create(body, { signal })
        .withResponse();
      const type = response.headers.get('content-type') ?? '';
      // Some gateways mislabel their streams, so a first event counts too.
      begun = type.includes('event-stream');
      for await (const chunk of data) {
        begun = true;
        builder.add(chunk as Chunk);
        if (builder.overlong) break;
      }
      if (!begun) throw fault('not-an-api', this.#connection, { detail: type });
    } catch (error) {
      if (!signal?.aborted) throw explain(error, this.#connection, begun);
    }
    // The SDK ends an aborted stream as if it were whole.
    signal?.throwIfAborted();
  }

  #body({ system, tools, messages, textOnly }: ModelRequest): Body {
    const declared = tools.map(({ name, description, inputSchema }) => ({
      type: 'function' as const,
      function: { name, description, parameters: inputSchema },
    }));
    return {
      model: this.name,
      messages: [
        { role: 'system', content: system },
        ...messages.map((each) => this.#toWire(each)),
      ],
      tools: declared.length > 0 ? declared : undefined,
      tool_choice: textOnly ? 'none' : undefined,
      max_tokens: this.#limits.maxOutputTokens,
      stream: true,
      stream_options: { include_usage: true },
    };
  }

  #toWire(message: ModelMessage): OpenAI.ChatCompletionMessageParam {
    let wire = this.#wire.get(message);
    if (!wire) {
      wire = toWire(message, this.name, PROVIDERS[this.#connection.provider]);
      this.#wire.set(message, wire);
    }
    return wire;
  }
}

/** No tokenizer makes fewer tokens than there are words, so a lower count means a cut prompt. */
function promptCut({ messages, tools }: Body, { usage }: ModelReply): Problem | undefined {
  const text = messages.map(({ content }) => content).join('\n') + JSON.stringify(tools ?? '');
  const words =
    text.match(/\p{Script=Han}{1,4}|[A-Za-z]+|\d{1,3}|[^\s\w\P{ASCII}]{2,}/gu)?.length ?? 0;
  if (!usage?.input || usage.input >= words * 0.9) return undefined;
  return { code: 'prompt-cut', args: { read: usage.input, sent: words } };
}
