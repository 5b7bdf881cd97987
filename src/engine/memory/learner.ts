// Learning in the background: one write at a time, and one request at a time.
import { isOverBudget } from '../agent/budget.ts';
import type { Event } from '../conversation/events.ts';
import { errorText } from '../conversation/messages.ts';
import { ModelError } from '../models/model.ts';
import { anySignal } from '../signals.ts';
import type { Store } from '../store/store.ts';
import { Bills } from './bills.ts';
import { notesIn, requestFor } from './distil.ts';
import type { Keeper } from './keeper.ts';
import { TurnLesson } from './lesson.ts';
import type { MemoryParts } from './parts.ts';

const MAX_MS = 30_000;
/** Of the lessons whose request has given way to a message, only the newest are taken up again. */
const MAX_WAITING = 2;

/** By the `seq` of their endings. */
async function undoneTurns(store: Store, conversation: string): Promise<number[]> {
  const events = await store.eventsOfTypes(conversation, ['reply', 'done', 'undone']);
  const calls = new Set(events.flatMap((event) => (event.type === 'undone' ? event.calls : [])));
  const endings = events.filter(({ type }) => type === 'done');
  return events
    .filter((event) => event.type === 'reply' && event.calls.some(({ id }) => calls.has(id)))
    .flatMap((reply) => endings.find(({ seq }) => seq > reply.seq)?.seq ?? []);
}

export class Learner {
  readonly #parts: MemoryParts;
  readonly #keeper: Keeper;
  readonly #changed: () => void;
  readonly #bills: Bills;
  #waiting: TurnLesson[] = [];
  #writing: Promise<unknown> = Promise.resolve();
  #asking = Promise.resolve();

  constructor(parts: MemoryParts, keeper: Keeper, changed: () => void) {
    this.#parts = parts;
    this.#keeper = keeper;
    this.#changed = changed;
    this.#bills = new Bills(parts.store, parts.ports.log);
  }

  /** `config` is the one that the turn ran with. */
  learnFromLog(
    conversation: string,
    events: readonly Event[],
    config = this.#parts.config(),
  ): Promise<void> {
    const { secrets, ports } = this.#parts;
    const lesson = new TurnLesson(this.#keeper, secrets, {
      conversation,
      events,
      config,
      folder: ports.folders()[0],
    });
    if (lesson.isWorthARequest && !isOverBudget({ events }, config)) {
      this.#waiting = [...this.#waiting, lesson].slice(-MAX_WAITING);
    }
    return this.#write(conversation, () => lesson.learnFromLog());
  }

  /** A request that `givingWay` cuts short is made again by the next call. */
  askModel(givingWay: AbortSignal): Promise<void> {
    const deadline = AbortSignal.timeout(MAX_MS);
    this.#asking = this.#asking.then(async () => {
      await this.#writing;
      await this.#askAboutWaiting(givingWay, deadline);
      await this.#bills.settle();
    });
    return this.#asking;
  }

  /** Counts against what was learned from the turns whose changes are taken back. */
  afterUndo(conversation: string): Promise<void> {
    return this.#write(conversation, async () => {
      const turns = await undoneTurns(this.#parts.store, conversation);
      this.#waiting = this.#waiting.filter(
        ({ origin }) => origin.conversation !== conversation || !turns.includes(origin.turn),
      );
      const lessons = await this.#keeper.rows.lessons.from([conversation]);
      for (const { memory, turn, outcome } of lessons) {
        if (outcome === 'failed' || !turns.includes(turn)) continue;
        await this.#keeper.count({ memory, conversation, turn, outcome: 'undone' });
      }
    });
  }

  /** Resolves once these conversations can teach nothing more. */
  async drop(conversations: string[]): Promise<void> {
    this.#waiting = this.#waiting.filter(
      ({ origin }) => !conversations.includes(origin.conversation),
    );
    await this.#writing;
  }

  async #askAboutWaiting(givingWay: AbortSignal, deadline: AbortSignal): Promise<void> {
    const signal = anySignal([givingWay, deadline]);
    while (this.#waiting[0] && !givingWay.aborted) {
      const lesson = this.#waiting[0];
      try {
        await this.#ask(lesson, signal);
      } catch (error) {
        if (error instanceof ModelError) this.#bills.add(lesson.origin.conversation, error.usage);
        if (givingWay.aborted) return;
        const cause = errorText(deadline.aborted ? deadline.reason : error);
        this.#parts.ports.log.info(`The model added nothing to memory: ${cause}`);
      }
      this.#waiting = this.#waiting.filter((each) => each !== lesson);
    }
  }

  async #ask(lesson: TurnLesson, signal: AbortSignal): Promise<void> {
    const isThere = await this.#parts.store.get(lesson.origin.conversation);
    if (!isThere || !this.#parts.config().memory.enabled) return;
    const model = await this.#parts.models.configured(lesson.config, {
      ...lesson.choice,
      reasoning: 'off',
    });
    const record = await lesson.record();
    signal.throwIfAborted();
    let reply = '';
    const onDelta = (type: string, text: string): void => {
      if (type === 'text') reply += text;
    };
    const { truncated, usage } = await model.complete({ ...requestFor(record), signal, onDelta });
    this.#bills.add(lesson.origin.conversation, usage);
    const wholeLines = truncated ? reply.slice(0, reply.lastIndexOf('\n') + 1) : reply;
    const notes = notesIn(wholeLines, record);
    if (notes.length === 0 || !this.#waiting.includes(lesson)) return;
    await this.#write(lesson.origin.conversation, () => lesson.learnFromNotes(notes));
  }

  /** Not for a conversation that has been deleted since. */
  #write(conversation: string, work: () => Promise<void>): Promise<void> {
    const written = this.#writing.then(async () => {
      if (!(await this.#parts.store.get(conversation))) return;
      await work();
      this.#changed();
    });
    this.#writing = Promise.allSettled([written]);
    return written;
  }
}
