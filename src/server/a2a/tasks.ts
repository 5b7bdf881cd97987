// What one user can do with tasks. All that is read comes through their own view of the store.
import type { Message, Part } from '@a2a-js/sdk';
import {
  ContentTypeNotSupportedError,
  RequestMalformedError,
  TaskNotCancelableError,
  TaskNotFoundError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
import type { Conversations } from '../../engine/agent/conversations.ts';
import type { Event } from '../../engine/conversation/events.ts';
import type { Span } from '../../engine/store/store.ts';
import { needsConfirming } from '../../engine/tools/approvals.ts';
import { answer } from '../answers.ts';
import { HttpError } from '../errors.ts';
import { ID } from '../routes/route.ts';
import { type Service, viewerOf } from '../service.ts';
import type { Caller } from '../sign-in/sign-in.ts';
import { awaitTurn } from './follow.ts';
import { codeOf, replyIn } from './questions.ts';
import { OUTLINE, type Turn, turnsIn, WHOLE } from './turns.ts';

/** How long the instance that runs a turn may take to act on an answer or a cancel. */
const TAKES_EFFECT_MS = 5000;

/** With a `remark`, the message has changed nothing. */
export interface Sent {
  turn: Turn;
  remark?: object[];
}

function textOf(parts: Part[]): string {
  const texts = parts.map(({ content }) => {
    if (content?.$case === 'text') return content.value;
    if (content?.$case === 'data') return JSON.stringify(content.value);
    throw new ContentTypeNotSupportedError('Send text or data, and no files.');
  });
  const text = texts.join('\n\n');
  if (!text.trim()) throw new RequestMalformedError('The message has no text.');
  return text;
}

export class Tasks {
  readonly #service: Service;
  readonly #caller: Caller;
  readonly #conversations: Conversations;

  constructor(service: Service, caller: Caller) {
    this.#service = service;
    this.#caller = caller;
    this.#conversations = caller.conversations;
  }

  /** Another user's task is not found, just as one that never was. */
  async get(id: string): Promise<Turn> {
    const [conversation = ''] = id.split('.');
    const turns = (await this.has(conversation)) ? await this.outlinesOf(conversation) : [];
    const turn = turns.find((each) => each.id === id);
    if (!turn) throw new TaskNotFoundError();
    return this.whole(turn);
  }

  async has(conversation: string): Promise<boolean> {
    return ID.test(conversation) && (await this.#conversations.get(conversation)) !== undefined;
  }

  /** Its turns, without what the model said, and without whether an open one waits. */
  outlinesOf(conversation: string): Promise<Turn[]> {
    return this.#turnsOf(conversation, OUTLINE);
  }

  async whole(outline: Turn): Promise<Turn> {
    const { conversation, first, ending } = outline;
    const [turn] = await this.#turnsOf(conversation, WHOLE, { first, last: ending?.seq });
    return turn ?? outline;
  }

  async send(message: Message): Promise<Sent> {
    if (message.taskId) return this.#answer(message);
    const { contextId, parts } = message;
    const text = textOf(parts);
    if (contextId && !(await this.has(contextId))) {
      throw new RequestMalformedError('There is no such context. Leave it out to begin one.');
    }
    const conversation = contextId || (await this.#conversations.create());
    try {
      return { turn: await this.#begin(conversation, text) };
    } catch (error) {
      const isUnused = !contextId && (await this.#conversations.head(conversation)).seq === 0;
      if (isUnused) await this.#conversations.delete(conversation);
      throw error;
    }
  }

  async cancel(id: string): Promise<Turn> {
    const turn = await this.get(id);
    if (turn.ending && turn.ending.reason !== 'stopped') {
      throw new TaskNotCancelableError('The task has ended.');
    }
    if (!turn.ending) await this.#conversations.stop(turn.conversation);
    await this.#until(turn, () => turn.ending !== undefined);
    return turn;
  }

  async #turnsOf(conversation: string, types: Event['type'][], span?: Span): Promise<Turn[]> {
    return turnsIn(conversation, await this.#conversations.events(conversation, types, span));
  }

  async #begin(conversation: string, text: string): Promise<Turn> {
    const before = await this.#service.limits.beginTurn(this.#caller, conversation, async () => {
      const { seq, inTurn } = await this.#conversations.head(conversation);
      if (inTurn) {
        throw new UnsupportedOperationError('A task of this context is open. Answer or cancel it.');
      }
      await this.#conversations.send(conversation, text, { deliberate: true });
      return seq;
    });
    const [turn] = await this.#turnsOf(conversation, WHOLE, { first: before + 1 });
    if (turn) return turn;
    throw new HttpError(503, 'not-begun', 'The message is kept, but its task has not begun yet.');
  }

  async #answer({ taskId, contextId, parts }: Message): Promise<Sent> {
    const turn = await this.get(taskId);
    const { conversation, question, ending } = turn;
    if (contextId && contextId !== conversation) {
      throw new RequestMalformedError('The task belongs to another context.');
    }
    if (!question) {
      const why = ending ? 'has ended. Send its contextId alone to go on' : 'waits for no answer';
      throw new UnsupportedOperationError(`The task ${why}.`);
    }
    const reply = replyIn(parts, question);
    const asked = turn.waiting.list().find(({ seq }) => seq === reply?.approval);
    if (!reply || !asked) {
      return { turn, remark: [{ text: 'That was no answer to this, so nothing was done.' }] };
    }
    const { approval, approved, note, values } = reply;
    const code = codeOf(conversation, asked);
    const confirmed = reply.code === code;
    if (approved && !confirmed && needsConfirming(asked)) {
      const text = `This is critical. If you are sure, reply "confirm ${approval} ${code}".`;
      return { turn, remark: [{ text }, { data: { approval, code } }] };
    }
    const given = { approved, confirmed, note, values };
    await answer(this.#service.limits, this.#caller, conversation, approval, given);
    await this.#until(turn, () => !turn.waiting.list().includes(asked));
    return { turn };
  }

  #until(turn: Turn, isEnough: () => boolean): Promise<void> {
    const viewer = viewerOf(this.#service, this.#caller);
    return awaitTurn(viewer, turn, AbortSignal.timeout(TAKES_EFFECT_MS), isEnough);
  }
}
