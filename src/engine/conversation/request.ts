import type { Event, EventOf, ToolCall } from './events.ts';
import { guidanceText } from './guidance.ts';
import { recallText } from './memories.ts';
import type { Image, Mode } from './user-message.ts';

const MODE_NOTES: Record<Mode, string> = {
  plan: 'Plan mode: you can only read. Investigate, then end with a numbered plan for the user to approve.',
  agent: 'Plan mode is over. You can change things again.',
};

function noteOf(text: string): string {
  return `<note>${text}</note>`;
}

function contextOf({ label, text }: { label: string; text: string }): string {
  return `<context name=${JSON.stringify(label)}>\n${text}\n</context>`;
}

export interface AssistantMessage {
  role: 'assistant';
  model: string;
  text: string;
  reasoning: string;
  calls: ToolCall[];
  echo?: Record<string, unknown>;
  /** Something before it has changed since it was given, so a signature over all that is void. */
  moved?: true;
}

export type ModelMessage =
  | { role: 'user'; text: string; images?: Image[] }
  | { role: 'tool'; call: string; text: string }
  | AssistantMessage;

/** Without calls and their results, which some services refuse unless tools are declared. */
export function wordsOnly(messages: readonly ModelMessage[]): ModelMessage[] {
  const kept: ModelMessage[] = [];
  for (const message of messages) {
    if (message.role === 'tool' || !message.text.trim()) continue;
    // An echo signs the reply as it was, with its calls.
    const hasCalls = message.role === 'assistant' && message.calls.length > 0;
    const words = hasCalls ? { ...message, calls: [], echo: undefined } : message;
    const earlier = kept.at(-1)?.role === words.role ? kept.pop() : undefined;
    kept.push(earlier ? { ...words, text: `${earlier.text}\n\n${words.text}` } : words);
  }
  return kept;
}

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
  #pasted: Image[] = [];
  #mode: Mode = 'agent';
  #failed = false;
  /** The model did not make this call, so it is given the result as context. */
  #ownCall?: ToolCall;

  get hasImages(): boolean {
    return this.messages.some((message) => 'images' in message);
  }

  apply(event: Event): void {
    switch (event.type) {
      case 'prefix':
        this.prefix = event;
        break;
      case 'user':
        this.#addUser(event);
        break;
      case 'note':
        this.#words.push(noteOf(event.text));
        break;
      case 'undone':
        this.#words.push(noteOf(event.note));
        break;
      case 'context':
        this.#words.push(contextOf(event));
        break;
      case 'guidance':
        this.#words.push(guidanceText(event));
        break;
      case 'recall':
        this.#words.push(recallText(event.items));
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
        if (event.own) this.#ownCall = event.calls[0];
        else this.#addReply(event.calls, event.echo);
        break;
      case 'paused':
      case 'result':
        if (event.call === this.#ownCall?.id) {
          this.#words.push(contextOf({ label: this.#ownCall.name, text: event.message }));
        }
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

  #addUser({ text, attached = [], mode = 'agent' }: EventOf<'user'>): void {
    this.#words.push(text || noteOf('The user sent only what is attached.'));
    for (const each of attached) {
      if ('image' in each) this.#pasted.push(each.image);
      else this.#words.push(contextOf(each));
    }
    if (mode !== this.#mode) this.#words.push(noteOf(MODE_NOTES[mode]));
    this.#mode = mode;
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
      this.#addWords(text, this.#images.splice(0));
    }
    const text = this.#words.splice(0).join('\n\n');
    if (text) this.#addWords(text, this.#pasted.splice(0));
    else if (this.messages.at(-1)?.role === 'assistant') this.#addWords('Continue.', []);
  }

  /** Joined to the last, since some chat templates refuse two user messages in a row. */
  #addWords(words: string, pasted: Image[]): void {
    const last = this.messages.at(-1);
    const earlier = last?.role === 'user' ? last : undefined;
    if (earlier) this.messages.pop();
    const text = earlier ? `${earlier.text}\n\n${words}` : words;
    const images = [...(earlier?.images ?? []), ...pasted];
    this.messages.push({ role: 'user', text, ...(images.length > 0 && { images }) });
  }
}
