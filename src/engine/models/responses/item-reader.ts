import { APIError } from 'openai';
import type {
  Response,
  ResponseOutputItem,
  ResponseStreamEvent,
} from 'openai/resources/responses/responses';
import type { ToolCall } from '../../conversation/events.ts';
import type { Draft, Reader } from '../draft.ts';
import type { Echo } from './wire-items.ts';

export class ItemReader implements Reader<ResponseStreamEvent> {
  readonly #draft: Draft;
  readonly #layout: NonNullable<Echo['items']> = [];
  /** By their place in the output. */
  readonly #calls = new Map<number, ToolCall>();
  #textFrom = 0;

  constructor(draft: Draft) {
    this.#draft = draft;
  }

  add(event: ResponseStreamEvent): void {
    const draft = this.#draft;
    switch (event.type) {
      case 'response.output_item.added':
        return this.#begin(event.item, event.output_index);
      case 'response.output_text.delta':
      case 'response.refusal.delta':
        return draft.write('text', event.delta);
      case 'response.reasoning_summary_part.added':
        return draft.newParagraph('reasoning');
      case 'response.reasoning_summary_text.delta':
      case 'response.reasoning_text.delta':
        return draft.write('reasoning', event.delta);
      case 'response.function_call_arguments.delta': {
        const call = this.#calls.get(event.output_index);
        return call && draft.addArguments(call, event.delta);
      }
      case 'response.output_item.done':
        return this.#finish(event.item, event.output_index);
      case 'response.completed':
      case 'response.incomplete':
        return this.#close(event.response);
      case 'response.failed':
        throw new APIError(undefined, event.response.error ?? {}, undefined, undefined);
      case 'error':
        throw new APIError(undefined, event, undefined, undefined);
    }
  }

  end(): Echo {
    return { items: this.#layout };
  }

  #begin(item: ResponseOutputItem, place: number): void {
    const draft = this.#draft;
    if (item.type === 'message') {
      draft.newParagraph('text');
      this.#textFrom = draft.written.text;
    } else if (item.type === 'function_call') {
      this.#layout.push({ call: draft.calls.length });
      this.#calls.set(place, draft.addCall(item.call_id, item.name));
    }
  }

  #finish(item: ResponseOutputItem, place: number): void {
    if (item.type === 'message') {
      const phase = item.phase ?? undefined;
      this.#layout.push({ from: this.#textFrom, to: this.#draft.written.text, phase });
    } else if (item.type === 'function_call') {
      // Some servers send a call only when it is whole.
      if (!this.#calls.has(place)) this.#begin(item, place);
      this.#calls.get(place)!.arguments = item.arguments;
    } else if (item.type === 'reasoning' && item.encrypted_content) {
      const { type, summary, encrypted_content } = item;
      this.#layout.push({ signed: { type, summary, encrypted_content } });
    }
  }

  #close({ incomplete_details, usage }: Response): void {
    this.#draft.ending = incomplete_details?.reason ?? 'completed';
    if (!usage) return;
    this.#draft.usage = {
      input: usage.input_tokens,
      output: usage.output_tokens,
      cached: usage.input_tokens_details?.cached_tokens ?? 0,
      written: usage.input_tokens_details?.cache_write_tokens || undefined,
    };
  }
}
