// Gives a recent answer of a read-only tool again, where the tool or the user has asked for that.
import type { Config } from '../config/schema.ts';
import type { Outcome } from './outcome.ts';
import { selects } from './selectors.ts';
import type { Action, Tool } from './tool.ts';

const MAX_ENTRIES = 200;
const MAX_CHARACTERS = 200_000;

interface Entry {
  at: number;
  outcome: Outcome;
}

/** Of the user's selectors, the longest that fits counts. */
function lifetimeOf(tool: Tool, { tools }: Config): number {
  const [chosen] = Object.entries(tools.cache)
    .filter(([selector]) => selects(selector, tool))
    .sort(([a], [b]) => Number(b === tool.name) - Number(a === tool.name) || b.length - a.length);
  return (chosen?.[1] ?? tool.cacheSeconds ?? 0) * 1000;
}

function marked({ at, outcome }: Entry): Outcome {
  const age = Math.round((Date.now() - at) / 1000);
  return { ...outcome, message: `[Cached ${age} s ago]\n${outcome.message}`, cachedAt: at };
}

export class ResultCache {
  readonly #owner: string;
  /** By source and then by owner and call, oldest first. */
  readonly #sources: Map<string, Map<string, Entry>>;

  constructor(owner = '', sources = new Map<string, Map<string, Entry>>()) {
    this.#owner = owner;
    this.#sources = sources;
  }

  /** It gives no answer that another owner got, but a write by anyone clears a source for all. */
  of(owner: string): ResultCache {
    return new ResultCache(owner, this.#sources);
  }

  clear(): void {
    this.#sources.clear();
  }

  /** `call` is the same for the same arguments. Belay's own tools are never cached. */
  around(action: Action, tool: Tool, call: string, config: Config): Action {
    const { source } = tool;
    if (source === undefined || action.proposal.kind !== 'call') return action;
    if (action.rating.level !== 'safe') return this.#clearing(action, source);
    const lifetime = lifetimeOf(tool, config);
    return lifetime > 0
      ? this.#cached(action, source, `${this.#owner}\0${call}`, lifetime)
      : action;
  }

  /** Also afterwards, as another conversation may have read meanwhile. */
  #clearing(action: Action, source: string): Action {
    const clear = (): unknown => this.#sources.delete(source);
    return {
      ...action,
      run(run) {
        clear();
        return action.run(run).finally(clear);
      },
    };
  }

  #cached(action: Action, source: string, call: string, lifetime: number): Action {
    const run: Action['run'] = async (given) => {
      // If a write clears the source meanwhile, the answer lands in a map that nobody reads.
      const entries = this.#sources.get(source) ?? new Map<string, Entry>();
      this.#sources.set(source, entries);
      const hit = entries.get(call);
      if (hit && Date.now() - hit.at < lifetime) return marked(hit);

      let askedUser = false;
      const at = Date.now();
      const outcome = await action.run({
        ...given,
        form(form) {
          askedUser = true;
          return given.form(form);
        },
      });
      entries.delete(call);
      if ('rest' in outcome || !outcome.success || askedUser) return outcome;
      if (JSON.stringify(outcome).length <= MAX_CHARACTERS) entries.set(call, { at, outcome });
      const [oldest = ''] = entries.keys();
      if (entries.size > MAX_ENTRIES) entries.delete(oldest);
      return outcome;
    };
    return { ...action, run };
  }
}
