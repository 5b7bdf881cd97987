// What one turn teaches: first what code can tell from the log, then what the model adds.
import type { LoadedConfig } from '../config/load.ts';
import type { Event, EventOf } from '../conversation/events.ts';
import { hostsOf } from '../conversation/hosts.ts';
import { lastAnswer } from '../conversation/last-answer.ts';
import type { MemoryScope } from '../conversation/memories.ts';
import type { ModelChoice } from '../conversation/model-choice.ts';
import { Ranking } from '../ranking/ranking.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import { clip } from '../sources/files/lines.ts';
import { scopeKey } from '../store/memories.ts';
import type { Note, TurnRecord } from './distil.ts';
import { learnEnvironment } from './environment.ts';
import { addHint, learnExperience } from './experience.ts';
import { learnFact } from './facts.ts';
import type { Keeper, Origin } from './keeper.ts';
import { lastTurn } from './last-turn.ts';
import { oneOf } from './phrases.ts';
import { namesHost, ownWords, scopesOf, statementsIn, type Whereabouts } from './statements.ts';
import { steers } from './steering.ts';
import { type Step, stepsOf } from './steps.ts';
import { holdsSecret, isKeepable, oneLine, withoutSecrets } from './text.ts';

const MAX_TASK = 160;
const MAX_STATEMENTS = 20;
const KNOWN_FACTS = 4;
const URGING = oneOf(`
yes, yeah, ok, okay, sure, please, thanks, go, ahead, on, do, it, that, this, them, continue
proceed, try, again, retry, fix, apply, now, still, fails, failing, broken, same, error, sounds
good, the
好, 好的, 可以, 是的, 行, 嗯, 请, 那, 就, 继续, 执行, 吧, 再试一次, 重试, 修, 改, 一下, 还是, 不行, 报错`);
/** A message such as "yes, fix it" or "还是不行" names no task. */
const GO_AHEAD = new RegExp(`^(?:${URGING}|[\\s\\p{P}])*$`, 'iu');

interface EndedTurn {
  conversation: string;
  /** They end with the turn's `done`. */
  events: readonly Event[];
  config: LoadedConfig;
  folder?: string;
}

export class TurnLesson {
  readonly origin: Origin;
  readonly config: LoadedConfig;
  readonly choice: ModelChoice;
  readonly #keeper: Keeper;
  readonly #secrets: Secrets;
  readonly #turn: Event[];
  readonly #ending: EventOf<'done'>;
  readonly #where: Whereabouts;
  readonly #task: string;
  readonly #steps: Step[];
  readonly #experiences: string[] = [];

  constructor(
    keeper: Keeper,
    secrets: Secrets,
    { conversation, events, config, folder }: EndedTurn,
  ) {
    const messages = events.filter((event) => event.type === 'user');
    this.#keeper = keeper;
    this.#secrets = secrets;
    this.#turn = lastTurn(events);
    this.#ending = events.at(-1) as EventOf<'done'>;
    this.origin = { conversation, turn: this.#ending.seq };
    const chosen = events.findLast((event) => event.type === 'user' || event.type === 'choice');
    this.config = config;
    this.choice = chosen?.choice ?? {};
    this.#where = { folder, hosts: hostsOf(messages.at(-1)?.targets ?? []) };
    const start = this.#turn.find(({ type }) => type === 'user')?.seq ?? Infinity;
    const asked = messages.findLast(
      ({ seq, text }) => seq <= start && !GO_AHEAD.test(ownWords(text).slice(0, 40)),
    );
    this.#task = clip(withoutSecrets(ownWords(asked?.text ?? ''), secrets), MAX_TASK);
    this.#steps = stepsOf(events, folder)
      .map((step) => ({ ...step, text: oneLine(step.text) }))
      .filter(({ text }) => !holdsSecret(text, secrets) && !steers(text));
  }

  get isWorthARequest(): boolean {
    const hasWorked = this.#steps.some(({ outcome }) => outcome === 'worked');
    return hasWorked && this.#ending.reason === 'finished' && !this.choice.agent;
  }

  async learnFromLog(): Promise<void> {
    const statements = this.#messages().flatMap(statementsIn).slice(0, MAX_STATEMENTS);
    for (const text of statements) await this.#keep({ kind: 'said', text });
    const recalled = this.#turn.flatMap((event) =>
      event.type === 'recall' ? event.items.map(({ id }) => id) : [],
    );
    for (const steps of Map.groupBy(this.#steps, ({ scope }) => scopeKey(scope)).values()) {
      await learnEnvironment(this.#keeper, steps, this.origin);
      if (!this.#task) continue;
      const attempt = { task: this.#task, steps, ending: this.#ending.reason, recalled };
      const id = await learnExperience(this.#keeper, attempt, this.origin);
      if (id) this.#experiences.push(id);
    }
  }

  async record(): Promise<TurnRecord> {
    const answer = this.#secrets.mask(lastAnswer(this.#turn));
    const words = this.#messages().map(ownWords).join('\n') || this.#task;
    const scopes: MemoryScope[] = [{ kind: 'user' }, ...this.#places()];
    const facts = new Ranking<TurnRecord['known'][number], 'text'>({ text: 1 });
    for (const fact of await this.#keeper.rows.texts({ scopes, kind: 'fact' })) {
      facts.set(fact, fact);
    }
    const known = facts.search(`${clip(words, 500)} ${answer}`, KNOWN_FACTS).map(({ key }) => key);
    return { words, steps: this.#steps, answer, known };
  }

  async learnFromNotes(notes: Note[]): Promise<void> {
    const stated = this.#messages().flatMap(statementsIn);
    for (const note of notes) {
      if (!stated.some((text) => note.text.includes(text))) await this.#keep(note);
    }
  }

  async #keep({ kind, text, outdates }: Note): Promise<void> {
    if (!isKeepable(text, this.#secrets)) return;
    if (kind === 'hint') {
      for (const id of this.#experiences) await addHint(this.#keeper, id, text);
      return;
    }
    const author = kind === 'said' ? 'user' : 'model';
    for (const scope of kind === 'said' ? scopesOf(text, this.#where) : this.#placesOf(text)) {
      await learnFact(this.#keeper, { text, scope, author, outdates }, this.origin);
    }
  }

  /** What the user has typed in this turn, also to turn a call down. */
  #messages(): string[] {
    return this.#turn.flatMap((event) => {
      if (event.type === 'answer') return event.note ?? [];
      return event.type === 'user' ? event.text : [];
    });
  }

  #places(): MemoryScope[] {
    return [...new Map(this.#steps.map(({ scope }) => [scopeKey(scope), scope])).values()];
  }

  /**
   * Of several places, a fact holds for those that it names. A guess would tell it of the wrong
   * host.
   */
  #placesOf(text: string): MemoryScope[] {
    const places = this.#places();
    if (places.length === 1) return places;
    return places.filter((scope) => scope.kind === 'host' && namesHost(text, scope.host));
  }
}
