import type OpenAI from 'openai';
import type {
  ResponseCreateParamsStreaming,
  ResponseInputItem,
  ResponseStreamEvent,
} from 'openai/resources/responses/responses';
import { patienceFor } from '../client-options.ts';
import type { Draft } from '../draft.ts';
import type { ModelSpec } from '../model.ts';
import { openAiClient, postForStream } from '../openai-client.ts';
import { requestBody } from '../request-body.ts';
import { type Opened, type Sending, StreamingModel } from '../streaming-model.ts';
import { WireHistory } from '../wire.ts';
import { ItemReader } from './item-reader.ts';
import { toItems } from './wire-items.ts';

const MIN_OUTPUT_TOKENS = 16;

/** A model behind OpenAI's Responses API. The service stores nothing, so each request is whole. */
export class ResponsesModel extends StreamingModel<ResponseStreamEvent> {
  readonly #client: OpenAI;
  readonly #history: WireHistory<ResponseInputItem[]>;
  #encrypts = true;

  constructor(spec: ModelSpec) {
    super(spec);
    this.#client = openAiClient(spec, patienceFor(spec));
    this.#history = new WireHistory(spec.model, toItems);
  }

  protected open(sending: Sending): Promise<Opened<ResponseStreamEvent>> {
    const { system, tools, textOnly, maxOutputTokens, reasoning, signal } = sending;
    const declared = tools.map(({ name, description, inputSchema }) => ({
      type: 'function' as const,
      name,
      description,
      parameters: inputSchema,
      // By default, every optional argument would become a required one.
      strict: false,
    }));
    const body: ResponseCreateParamsStreaming & { input: ResponseInputItem[] } = {
      model: this.name,
      instructions: system,
      input: this.#history.of(sending).flat(),
      ...(tools.length > 0 && { tools: declared, tool_choice: textOnly ? 'none' : undefined }),
      max_output_tokens: maxOutputTokens && Math.max(maxOutputTokens, MIN_OUTPUT_TOKENS),
      ...reasoning,
      include: this.#encrypts ? ['reasoning.encrypted_content'] : undefined,
      store: false,
      stream: true,
    };
    return postForStream(this.#client, '/responses', requestBody(body, 'input'), signal);
  }

  protected reader(draft: Draft): ItemReader {
    return new ItemReader(draft);
  }

  /** A model that cannot reason refuses to be asked for its reasoning. */
  protected override relent(refusal: string): boolean {
    if (!this.#encrypts || !/encrypted content is not supported/i.test(refusal)) return false;
    this.#encrypts = false;
    return true;
  }
}
