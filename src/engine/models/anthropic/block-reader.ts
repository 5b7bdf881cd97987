import type {
  ContentBlock,
  MessageDeltaUsage,
  RawContentBlockDelta,
  RawMessageStreamEvent,
} from '@anthropic-ai/sdk/resources/messages';
import type { Draft, Reader } from '../draft.ts';
import type { Echo } from './wire-turns.ts';

/** Blocks come one after another, so a delta belongs to the one that began last. */
export class BlockReader implements Reader<RawMessageStreamEvent> {
  readonly #draft: Draft;
  readonly #layout: NonNullable<Echo['blocks']> = [];
  #block?: ContentBlock;
  #textFrom = 0;
  #uncached = 0;

  constructor(draft: Draft) {
    this.#draft = draft;
  }

  add(event: RawMessageStreamEvent): void {
    switch (event.type) {
      case 'message_start':
        return this.#count(event.message.usage);
      case 'content_block_start':
        return this.#begin(event.content_block);
      case 'content_block_delta':
        return this.#grow(event.delta);
      case 'content_block_stop':
        return this.#finish();
      case 'message_delta':
        this.#draft.ending = event.delta.stop_reason ?? undefined;
        return this.#count(event.usage);
    }
  }

  end(): Echo {
    return { blocks: this.#layout };
  }

  #begin(block: ContentBlock): void {
    const draft = this.#draft;
    this.#block = block;
    if (block.type === 'text') {
      draft.newParagraph('text');
      this.#textFrom = draft.written.text;
      draft.write('text', block.text);
    } else if (block.type === 'tool_use') {
      this.#layout.push({ call: draft.calls.length });
      draft.addCall(block.id, block.name);
    }
  }

  #grow(delta: RawContentBlockDelta): void {
    const draft = this.#draft;
    const block = this.#block;
    if (delta.type === 'text_delta') {
      draft.write('text', delta.text);
    } else if (delta.type === 'input_json_delta' && block?.type === 'tool_use') {
      draft.addArguments(draft.calls.at(-1)!, delta.partial_json);
    } else if (delta.type === 'signature_delta' && block?.type === 'thinking') {
      block.signature = delta.signature;
    } else if (delta.type === 'thinking_delta' && block?.type === 'thinking') {
      if (!block.thinking && delta.thinking) draft.newParagraph('reasoning');
      block.thinking += delta.thinking;
      draft.write('reasoning', delta.thinking);
    }
  }

  #finish(): void {
    const block = this.#block;
    if (block?.type === 'text') {
      this.#layout.push({ from: this.#textFrom, to: this.#draft.written.text });
    } else if (block?.type === 'tool_use') {
      // A call without arguments has no deltas.
      this.#draft.calls.at(-1)!.arguments ||= JSON.stringify(block.input ?? {});
    } else if (block?.type === 'thinking' || block?.type === 'redacted_thinking') {
      this.#layout.push({ signed: block });
    }
  }

  /** Each count is a total so far, and a later event may leave some out. */
  #count(usage: Partial<MessageDeltaUsage> = {}): void {
    const earlier = this.#draft.usage;
    const cached = usage.cache_read_input_tokens ?? earlier?.cached ?? 0;
    const written = usage.cache_creation_input_tokens ?? earlier?.written ?? 0;
    this.#uncached = usage.input_tokens ?? this.#uncached;
    this.#draft.usage = {
      input: this.#uncached + cached + written,
      output: usage.output_tokens ?? earlier?.output ?? 0,
      cached,
      written: written || undefined,
    };
  }
}
