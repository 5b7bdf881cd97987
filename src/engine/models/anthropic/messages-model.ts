import type { BaseAnthropic } from '@anthropic-ai/sdk/client';
import type {
  MessageCreateParamsStreaming,
  RawMessageStreamEvent,
} from '@anthropic-ai/sdk/resources/messages';
import type { Draft } from '../draft.ts';
import type { ModelSpec } from '../model.ts';
import { type Opened, type Sending, StreamingModel } from '../streaming-model.ts';
import { WireHistory } from '../wire.ts';
import { BlockReader } from './block-reader.ts';
import { CACHE_MARK, withCacheMarks } from './cache-marks.ts';
import { toTool } from './wire-tools.ts';
import { alternating, loopLacksThinking, toTurn, type Turn } from './wire-turns.ts';

type Body = MessageCreateParamsStreaming;
type Thinking = Pick<Body, 'thinking' | 'output_config'>;

/** The API demands a limit. A model whose own is lower says so. */
const DEFAULT_OUTPUT_TOKENS = 32_000;
const MIN_BUDGET = 1024;

/** Thinking on a budget needs room beside the answer, and cannot begin within a tool loop. */
function fitted(asked: Thinking | undefined, maxTokens: number, turns: Turn[]): Thinking {
  if (asked?.thinking?.type !== 'enabled') return { ...asked };
  const budget = Math.min(asked.thinking.budget_tokens, Math.floor(maxTokens / 2));
  if (budget < MIN_BUDGET || loopLacksThinking(turns)) return {};
  return { thinking: { type: 'enabled', budget_tokens: budget } };
}

/** A model behind Anthropic's Messages API, wherever `client` reaches it. */
export class MessagesModel extends StreamingModel<RawMessageStreamEvent> {
  readonly #client: BaseAnthropic;
  readonly #history: WireHistory<Turn>;
  #ownLimit = Infinity;

  constructor(spec: ModelSpec, client: BaseAnthropic) {
    super(spec);
    this.#client = client;
    this.#history = new WireHistory(spec.model, toTurn);
  }

  protected open(sending: Sending): Promise<Opened<RawMessageStreamEvent>> {
    const options = { body: this.#body(sending), stream: true, signal: sending.signal };
    return this.#client
      .post<AsyncIterable<RawMessageStreamEvent>>('/v1/messages', options)
      .withResponse();
  }

  protected reader(draft: Draft): BlockReader {
    return new BlockReader(draft);
  }

  protected override relent(refusal: string): boolean {
    const limit = Number(/(?:max_tokens: \d+ >|the model limit of) (\d+)/.exec(refusal)?.[1]);
    if (!(limit < this.#ownLimit)) return false;
    this.#ownLimit = limit;
    return true;
  }

  #body(sending: Sending): Body {
    const { system, tools, textOnly, maxOutputTokens, reasoning } = sending;
    const turns = alternating(this.#history.of(sending));
    const roomy = Math.min(DEFAULT_OUTPUT_TOKENS, Math.ceil((this.contextTokens ?? Infinity) / 4));
    const maxTokens = Math.min(maxOutputTokens ?? roomy, this.#ownLimit);
    // Writing to the cache costs extra, which a lone question never earns back.
    const goesOn = tools.length > 0 || turns.length > 1;
    return {
      model: this.name,
      max_tokens: maxTokens,
      system: system ? [{ type: 'text', text: system, ...(goesOn && CACHE_MARK) }] : undefined,
      messages: goesOn ? withCacheMarks(turns) : turns,
      ...(tools.length > 0 && {
        tools: tools.map(toTool),
        tool_choice: textOnly ? { type: 'none' } : undefined,
      }),
      ...fitted(reasoning, maxTokens, turns),
      stream: true,
    };
  }
}
