import { setTimeout as sleep } from 'node:timers/promises';
import type { Belay } from '../../belay.ts';
import { atMost } from '../../engine/waiting.ts';
import type { Completion } from '../../webview/protocol/composer.ts';
import { arrange, best } from '../context/arrange.ts';
import {
  commandCompletions,
  fileCompletion,
  namedCompletions,
  promptCompletions,
  resourceCompletions,
  skillCompletions,
  symbolCompletion,
} from '../context/completion-sources.ts';
import { FreshFiles } from '../context/fresh-files.ts';
import type { Offers } from '../context/offers.ts';
import { findSymbols } from '../context/symbols.ts';
import type { Surface } from './parts.ts';

const MAX_OTHERS = 50;
/** Language services are asked only when the typing pauses. */
const SYMBOLS_AFTER_MS = 150;
/** A server that is slow to list its prompts holds up the list for no longer. */
const PROMPTS_WAIT_MS = 200;

/** What is listed once for a word, and then only filtered as it grows. */
interface Session {
  trigger: string;
  listed: Promise<Completion[]>[];
}

function bestOf(items: Completion[], query: string): Completion[] {
  return best(query, items, ({ text, title }) => [text, title], MAX_OTHERS);
}

/** Answers the composer's word that starts with `@` or `/`. Slow sources join the list later. */
export class Completions {
  readonly #belay: Belay;
  readonly #offers: Offers;
  readonly #surface: Surface;
  readonly #index: FreshFiles;
  #session: Session | undefined;
  #word: string | undefined;
  #asked = 0;

  constructor(belay: Belay, offers: Offers, surface: Surface) {
    this.#belay = belay;
    this.#offers = offers;
    this.#surface = surface;
    this.#index = new FreshFiles(belay, () => {
      if (this.#word?.startsWith('@')) this.complete(this.#word).catch(belay.log.error);
    });
  }

  /** Without a word, the list has closed. */
  async complete(word: string | undefined): Promise<void> {
    const asked = ++this.#asked;
    this.#word = word;
    if (!word) {
      this.#session = undefined;
      return;
    }
    const trigger = word.slice(0, 1);
    const query = word.slice(1);
    if (this.#session?.trigger !== trigger) {
      this.#session = { trigger, listed: this.#list(trigger) };
      this.#index.startWord();
    }
    const isCurrent = (): boolean => asked === this.#asked;
    const listed = this.#session.listed.map(async (items) => bestOf(await items, query));
    if (trigger === '/') return this.#answer(word, listed, isCurrent);
    const sources = [this.#named(query), this.#files(query), this.#symbols(query, isCurrent)];
    return this.#answer(word, [...sources, ...listed], isCurrent);
  }

  /** Shows the list once its main sources have answered, and again as each other one does. */
  async #answer(
    word: string,
    sources: Promise<Completion[]>[],
    isCurrent: () => boolean,
  ): Promise<void> {
    const groups: Completion[][] = [];
    const arrivals = sources.map(async (source, index) => {
      groups[index] = await this.#orNone(source);
      return groups[index].length > 0;
    });
    const [, files] = arrivals;
    await (word.startsWith('@') ? files : atMost(PROMPTS_WAIT_MS, Promise.all(arrivals)));

    let items: Completion[] = [];
    const show = (): void => {
      items = arrange(word.slice(1), groups, items[0]);
      if (isCurrent()) this.#surface.post({ type: 'completions', word, items });
    };
    show();
    const late = arrivals.filter((_, index) => !groups[index]);
    await Promise.all(late.map(async (arrival) => (await arrival) && show()));
  }

  #list(trigger: string): Promise<Completion[]>[] {
    const belay = this.#belay;
    const lists =
      trigger === '@'
        ? [resourceCompletions(belay)]
        : [
            Promise.resolve(commandCompletions()),
            skillCompletions(belay),
            promptCompletions(belay),
          ];
    return lists.map((list) => this.#orNone(list));
  }

  /** One source's fault leaves the others alone. */
  #orNone(source: Promise<Completion[]>): Promise<Completion[]> {
    return source.catch((error: Error) => {
      this.#belay.log.error(error);
      return [];
    });
  }

  async #named(query: string): Promise<Completion[]> {
    return bestOf(namedCompletions(this.#offers.chips()), query);
  }

  async #files(query: string): Promise<Completion[]> {
    return (await this.#index.find(query, this.#offers.recent())).map(fileCompletion);
  }

  async #symbols(query: string, isCurrent: () => boolean): Promise<Completion[]> {
    if (query.length < 2 || query.includes('/')) return [];
    await sleep(SYMBOLS_AFTER_MS);
    return isCurrent() ? (await findSymbols(query)).map(symbolCompletion) : [];
  }

  dispose(): void {
    this.#index.dispose();
  }
}
