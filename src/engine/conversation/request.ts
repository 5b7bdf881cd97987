import type { Event, EventOf, ToolCall } from './events.ts';

export interface AssistantMessage {
  role: 'assistant';
  model: string;
  text: string;
  reasoning: string;
  calls: ToolCall[];
  echo?: Record<string, unknown>;
}

export type ModelMessage =
  { role: 'user'; text: string } | { role: 'tool'; call: string; text: string } | AssistantMessage;

/**
 * The conversation as the model sees it. `messages` only grows at its end, so that providers' caches hit.
 * Results and the user's words wait for the next round, since a result must follow its call
 * directly, whatever was typed in between.
 */
export class RequestView {
  prefix?: EventOf<'prefix'>;
  readonly messages: ModelMessage[] = [];
  #streaming?: AssistantMessage;
  /** By call. One that paused has several parts. */
  #results = new Map<string, string[]>();
  #words: string[] = [];
  #failed = false;

  apply(event: Event): void {
    switch (event.type) {
      case 'prefix':
        this.prefix = event;
        break;
      case 'user':
        this.#words.push(event.text);
        break;
      case 'note':
        this.#words.push(`<note>${event.text}</note>`);
        break;
      case 'continue':
        // After a failure, the same request is simply sent again.
        if (!this.#failed) this.#words.push('Continue.');
        break;
      case 'round':
        this.#addWaiting();
        this.#streaming = {
          role: 'assistant',
          model: event.model,
          text: '',
          reasoning: '',
          calls: [],
        };
        break;
      case 'text':
      case 'reasoning':
        if (this.#streaming) this.#streaming[event.type] += event.text;
        break;
      case 'retry':
        this.#streaming = undefined;
        break;
      case 'reply':
        this.#addReply(event.calls, event.echo);
        break;
      case 'paused':
      case 'result':
        this.#results.get(event.call)?.push(event.message);
        break;
      case 'done':
        this.#failed = event.reason === 'failed';
        // The user has read what came before Stop, and may refer to it.
        if (event.reason === 'stopped') this.#addReply([]);
        this.#streaming = undefined;
        break;
    }
  }

  #addReply(calls: ToolCall[], echo?: Record<string, unknown>): void {
    const reply = this.#streaming;
    this.#streaming = undefined;
    if (!reply || (!reply.text && calls.length === 0)) return;
    this.messages.push({ ...reply, calls, echo });
    this.#results = new Map(calls.map((call) => [call.id, []]));
  }

  #addWaiting(): void {
    for (const [call, parts] of this.#results) {
      this.messages.push({ role: 'tool', call, text: parts.join('\n') || 'The result is lost.' });
    }
    this.#results.clear();
    // Joined, since some chat templates refuse two user messages in a row.
    const text = this.#words.splice(0).join('\n\n');
    const last = this.messages.at(-1);
    if (text && last?.role === 'user') {
      this.messages.splice(-1, 1, { role: 'user', text: `${last.text}\n\n${text}` });
    } else if (text || last?.role === 'assistant') {
      this.messages.push({ role: 'user', text: text || 'Continue.' });
    }
  }
}
