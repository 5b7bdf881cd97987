import type { Event, EventOf, Image, ToolCall } from './events.ts';

export interface AssistantMessage {
  role: 'assistant';
  model: string;
  text: string;
  reasoning: string;
  calls: ToolCall[];
  echo?: Record<string, unknown>;
}

export type ModelMessage =
  | { role: 'user'; text: string; images?: Image[] }
  | { role: 'tool'; call: string; text: string }
  | AssistantMessage;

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
  /** Services take images from the user only, so those of results follow as the user's. */
  #images: Image[] = [];
  #failed = false;

  get hasImages(): boolean {
    return this.messages.some((message) => 'images' in message);
  }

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
      case 'context':
        this.#words.push(
          `<context name=${JSON.stringify(event.label)}>\n${event.text}\n</context>`,
        );
        break;
      case 'warning':
        if (event.problem.code === 'no-images') this.#dropImages();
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
        if (event.type === 'result') this.#images.push(...(event.images ?? []));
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

  #dropImages(): void {
    for (const [index, message] of this.messages.entries()) {
      if (!('images' in message)) continue;
      const text = `${message.text}\n\n<note>The images are left out, as you cannot see them.</note>`;
      this.messages[index] = { role: 'user', text };
    }
  }

  #addWaiting(): void {
    for (const [call, parts] of this.#results) {
      this.messages.push({ role: 'tool', call, text: parts.join('\n') || 'The result is lost.' });
    }
    this.#results.clear();
    if (this.#images.length > 0) {
      const text = '<note>These images are from the results above.</note>';
      this.messages.push({ role: 'user', text, images: this.#images.splice(0) });
    }
    // Joined, since some chat templates refuse two user messages in a row.
    const text = this.#words.splice(0).join('\n\n');
    const last = this.messages.at(-1);
    if (text && last?.role === 'user') {
      this.messages.splice(-1, 1, { ...last, text: `${last.text}\n\n${text}` });
    } else if (text || last?.role === 'assistant') {
      this.messages.push({ role: 'user', text: text || 'Continue.' });
    }
  }
}
