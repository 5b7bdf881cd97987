import type { Summary } from './compaction.ts';
import type { Event, EventOf, ToolCall } from './events.ts';
import {
  type AssistantMessage,
  compacted,
  type Exchange,
  messagesOf,
  type ModelMessage,
  noteOf,
  type Piece,
  withText,
} from './exchanges.ts';
import { guidanceText } from './guidance.ts';
import { recallText } from './memories.ts';
import type { Mode } from './user-message.ts';

export type { AssistantMessage, ModelMessage };

export const MODE_NOTES: Record<Mode, string> = {
  plan: 'Plan mode: you can only read. Investigate, then end with a numbered plan for the user to approve.',
  agent: 'Plan mode is over. You can change things again.',
};
const OF_RESULTS = noteOf('These images are from the results above.');
const UNSEEN_IMAGES = noteOf('The images are left out, as you cannot see them.');

/** Without calls and their results, which some services refuse unless tools are declared. */
export function wordsOnly(messages: readonly ModelMessage[]): ModelMessage[] {
  const kept: ModelMessage[] = [];
  for (const message of messages) {
    if (message.role === 'tool' || !message.text.trim()) continue;
    const words = message.role === 'assistant' ? withoutCalls(message) : message;
    const earlier = kept.at(-1)?.role === words.role ? kept.pop() : undefined;
    kept.push(earlier ? { ...words, text: `${earlier.text}\n\n${words.text}` } : words);
  }
  return kept;
}

/** An echo signs the reply as it was, with its calls. */
function withoutCalls(reply: AssistantMessage): AssistantMessage {
  const echo = reply.calls.length > 0 ? undefined : reply.echo;
  return { ...reply, calls: [], echo, ...(echo && { moved: true }) };
}

/**
 * The conversation as the model sees it. Between compactions, `messages` only grows at its end, so
 * that providers' caches hit. Results and the user's words join it with the next round, since a
 * result must follow its call directly, whatever was typed in between.
 */
export class RequestView {
  prefix?: EventOf<'prefix'>;
  messages: ModelMessage[] = [];
  /** All that the next round will send. */
  exchanges: Exchange[] = [{ seq: 0, results: [], said: [] }];
  summary?: Summary;
  /** The tokens that the service counted in all that precedes the last reply. */
  measured?: { model: string; tokens: number };
  /** The `seq` of the message that the latest task began with. */
  askedAt = 0;
  /** Where the last exchange starts in `messages`, and how much of its `said` has been sent. */
  #lastAt = 0;
  #sent = 0;
  #streaming?: { seq: number; reply: AssistantMessage };
  #mode: Mode = 'agent';
  #inJsonMode = false;
  #inTurn = false;
  /** To continue is to try the same again: after a failure, or a `/compact` that was cut short. */
  #failed = false;
  #onlyCompacts = false;
  /** The model did not make this call, so it is given the result as context. */
  #ownCall?: ToolCall;

  get hasImages(): boolean {
    return this.messages.some((message) => 'images' in message);
  }

  get #last(): Exchange {
    return this.exchanges.at(-1)!;
  }

  apply(event: Event): void {
    switch (event.type) {
      case 'prefix':
        this.prefix = event;
        return this.#restart();
      case 'compaction':
        return this.#compact(event);
      case 'user':
        return this.#addUser(event);
      case 'note':
        return this.#say(event, noteOf(event.text));
      case 'undone':
        return this.#say(event, noteOf(event.note));
      case 'context':
        return this.#add(event, { kind: 'context', label: event.label, text: event.text });
      case 'guidance':
        return this.#add(event, { kind: 'guidance', text: guidanceText(event) });
      case 'recall':
        return this.#say(event, recallText(event.items));
      case 'warning':
        if (event.problem.code === 'no-images') this.#dropImages();
        return;
      case 'continue':
        this.#inTurn = true;
        if (!this.#failed && !this.#onlyCompacts) this.#say(event, 'Continue.');
        return;
      case 'round':
        return this.#send(event);
      case 'text':
      case 'reasoning':
        if (this.#streaming) this.#streaming.reply[event.type] += event.text;
        return;
      case 'retry':
        this.#streaming = undefined;
        return;
      case 'reply':
        if (event.own === 'agent') this.#endParagraph();
        else if (event.own) this.#ownCall = event.calls[0];
        else this.#addReply(event);
        return;
      case 'paused':
      case 'result':
        return this.#addResult(event);
      case 'done':
        this.#inTurn = false;
        this.#failed = event.reason === 'failed';
        // The user has read what came before Stop, and may refer to it.
        if (event.reason === 'stopped') this.#addReply({ calls: [] });
        this.#streaming = undefined;
        return;
    }
  }

  #add({ seq }: Event, content: Omit<Piece, 'key' | 'seq'>, part = 0): void {
    this.#last.said.push({ ...content, seq, key: `#${seq}.${part}` });
  }

  #say(event: Event, text: string): void {
    this.#add(event, { kind: 'words', text });
  }

  /** All that an outside agent says between its calls makes one reply. */
  #endParagraph(): void {
    const reply = this.#streaming?.reply;
    if (reply?.text && !reply.text.endsWith('\n\n')) reply.text += '\n\n';
  }

  #addUser(event: EventOf<'user'>): void {
    const { text, attached = [], mode = 'agent', compact = false } = event;
    this.#onlyCompacts = compact && !this.#inTurn;
    if (!compact) {
      if (!this.#inTurn) this.askedAt = event.seq;
      this.#inJsonMode = event.json !== undefined;
      this.#say(event, text || noteOf('The user sent only what is attached.'));
    }
    this.#inTurn = true;
    for (const [index, each] of attached.entries()) {
      const part = index + 1;
      if ('image' in each) {
        this.#add(event, { kind: 'images', text: '', images: [each.image] }, part);
      } else this.#add(event, { kind: 'context', label: each.label, text: each.text }, part);
    }
    if (mode !== this.#mode) this.#say(event, noteOf(MODE_NOTES[mode]));
    this.#mode = mode;
  }

  #addResult(event: EventOf<'result' | 'paused'>): void {
    if (event.call === this.#ownCall?.id) {
      this.#add(event, { kind: 'context', label: this.#ownCall.name, text: event.message });
    }
    const { seq, results, said } = this.#last;
    const index = results.findIndex(({ key }) => key === event.call);
    const result = results[index];
    // A call that paused has several parts.
    if (result) {
      const text = result.text ? `${result.text}\n${event.message}` : event.message;
      results[index] = { ...result, text };
    }
    if (event.type !== 'result' || !event.images?.length) return;
    if (!result) {
      return this.#add(event, { kind: 'images', text: OF_RESULTS, images: event.images }, 1);
    }
    // Services take images from the user only, so those of results follow as the user's.
    const key = `#${seq}.0`;
    const earlier = said[0]?.key === key ? said.shift()?.images : undefined;
    const images = [...(earlier ?? []), ...event.images];
    said.unshift({ kind: 'images', key, seq, text: OF_RESULTS, images });
  }

  #send(round: EventOf<'round'>): void {
    const last = this.#last;
    if (last.reply && last.results.length + last.said.length === 0) this.#say(round, 'Continue.');
    this.messages.splice(this.#lastAt, Infinity, ...messagesOf(last));
    this.#sent = last.said.length;
    const { seq, model } = round;
    this.#streaming = {
      seq,
      reply: { role: 'assistant', model, text: '', reasoning: '', calls: [] },
    };
  }

  #addReply({ calls, echo, usage }: Pick<EventOf<'reply'>, 'calls' | 'echo' | 'usage'>): void {
    const streamed = this.#streaming;
    this.#streaming = undefined;
    if (!streamed || (!streamed.reply.text && calls.length === 0)) return;
    const { seq } = streamed;
    // JSON mode has a request of its own.
    const moved = this.#inJsonMode && ({ moved: true } as const);
    const reply = { ...streamed.reply, calls, echo, ...moved };
    this.measured =
      usage?.input && !moved ? { model: reply.model, tokens: usage.input } : undefined;

    const results = calls.map(({ id }): Piece => ({ kind: 'result', key: id, seq, text: '' }));
    this.exchanges.push({ seq, reply, results, said: this.#last.said.splice(this.#sent) });
    this.#sent = 0;
    this.#lastAt = this.messages.push(reply) - 1;
  }

  #compact(compaction: EventOf<'compaction'>): void {
    this.#onlyCompacts = false;
    if (!compaction.replaced && !compaction.summary) return;
    this.exchanges = compacted(this.exchanges, compaction);
    this.summary = compaction.summary ?? this.summary;
    this.#streaming = undefined;
    this.#restart();
  }

  #dropImages(): void {
    for (const exchange of this.exchanges) {
      const last = exchange.said.findLast(({ images }) => images);
      exchange.said = exchange.said.map((piece) =>
        piece.images ? withText(piece, piece === last ? UNSEEN_IMAGES : '') : piece,
      );
    }
    this.#restart();
  }

  /** Something that was sent before has changed. */
  #restart(): void {
    this.measured = undefined;
    for (const exchange of this.exchanges) {
      if (exchange.reply && !exchange.reply.moved) {
        exchange.reply = { ...exchange.reply, moved: true };
      }
    }
    this.messages = this.exchanges.slice(0, -1).flatMap(messagesOf);
    this.#lastAt = this.messages.length;
    this.messages.push(
      ...messagesOf({ ...this.#last, said: this.#last.said.slice(0, this.#sent) }),
    );
  }
}
