import type OpenAI from 'openai';
import type { Problem } from '../../conversation/messages.ts';
import { patienceFor } from '../client-options.ts';
import type { Draft } from '../draft.ts';
import type { ModelReply, ModelRequest, ModelSpec } from '../model.ts';
import { openAiClient, postForStream } from '../openai-client.ts';
import { type Provider, PROVIDERS } from '../providers.ts';
import { requestBody } from '../request-body.ts';
import { type Opened, type Sending, StreamingModel } from '../streaming-model.ts';
import { WireHistory } from '../wire.ts';
import { type Chunk, ChunkReader } from './chunk-reader.ts';
import { toWire } from './wire-messages.ts';

/** A model behind the chat completions API. */
export class ChatModel extends StreamingModel<Chunk> {
  readonly #provider: Provider;
  readonly #client: OpenAI;
  readonly #history: WireHistory<OpenAI.ChatCompletionMessageParam>;

  constructor(spec: ModelSpec) {
    super(spec);
    this.#provider = PROVIDERS[spec.provider];
    this.#client = openAiClient(spec, patienceFor(spec));
    this.#history = new WireHistory(spec.model, (message, standing) =>
      toWire(message, standing, this.#provider),
    );
  }

  override async complete(request: ModelRequest): Promise<ModelReply> {
    const reply = await super.complete(request);
    const cut = this.#provider.cutsPrompt && promptCut(request, reply);
    return cut ? { ...reply, warning: cut } : reply;
  }

  protected open(sending: Sending): Promise<Opened<Chunk>> {
    const { system, tools, textOnly, maxOutputTokens, reasoning, signal } = sending;
    const declared = tools.map(({ name, description, inputSchema }) => ({
      type: 'function' as const,
      function: { name, description, parameters: inputSchema },
    }));
    const body: OpenAI.ChatCompletionCreateParamsStreaming = {
      model: this.name,
      messages: [{ role: 'system', content: system }, ...this.#history.of(sending)],
      ...(tools.length > 0 && { tools: declared, tool_choice: textOnly ? 'none' : undefined }),
      [this.#provider.limitField ?? 'max_tokens']: maxOutputTokens,
      ...reasoning,
      stream: true,
      stream_options: { include_usage: true },
    };
    return postForStream(this.#client, '/chat/completions', requestBody(body, 'messages'), signal);
  }

  protected reader(draft: Draft): ChunkReader {
    return new ChunkReader(draft);
  }
}

/** No tokenizer makes fewer tokens than there are words, so a lower count means a cut prompt. */
function promptCut(request: ModelRequest, { usage }: ModelReply): Problem | undefined {
  const { system, messages, tools } = request;
  const sent = [system, ...messages.map(({ text }) => text), JSON.stringify(tools)].join('\n');
  const words =
    sent.match(/\p{Script=Han}{1,4}|[A-Za-z]+|\d{1,3}|[^\s\w\P{ASCII}]{2,}/gu)?.length ?? 0;
  if (!usage?.input || usage.input >= words * 0.9) return undefined;
  return { code: 'prompt-cut', args: { read: usage.input, sent: words } };
}
