// One API, kept in step with its entry, its secrets and its spec.
import type { ApiConfig } from '../../config/apis.ts';
import { stampOf } from '../../stamps.ts';
import type { SourceParts, ToolSource } from '../../tools/source.ts';
import { atMost, unlessAborted } from '../../waiting.ts';
import { down, load, type Loaded, pathOf } from './load.ts';
import { type Settings, settingsOf } from './settings.ts';

/** How long a question waits for a spec from a URL. */
const FIRST_WAIT_MS = 3000;
/** After this long a URL is fetched again, while the turn goes on. */
const FRESH_MS = { ready: 5 * 60_000, down: 30_000, starting: Infinity };
const NEEDED_RETRY_MS = 1000;
const STARTING: Loaded = { state: 'starting', fault: 'Its spec has not arrived yet.', tools: [] };

export class Api {
  readonly #parts: SourceParts;
  #loaded = STARTING;
  /** The settings and the version of the file that it was last loaded from. */
  #settings?: string;
  #version?: string;
  #triedAt = 0;
  #life = new AbortController();
  #loading: Promise<unknown> = Promise.resolve();
  #wait: Promise<unknown> = Promise.resolve();

  constructor(parts: SourceParts) {
    this.#parts = parts;
  }

  async source(config: ApiConfig, signal: AbortSignal): Promise<ToolSource> {
    const { name, file, line, entry } = config;
    const settings = await settingsOf(config, this.#parts);
    this.#catchUp(config, settings);
    // Another listing may begin a newer load meanwhile.
    for (let awaited; awaited !== this.#wait;) {
      awaited = this.#wait;
      await unlessAborted(awaited, signal);
    }
    const { state, fault, mistakes, tools } = this.#loaded;
    const required = entry.failOnLoadError;
    return {
      kind: 'api',
      name,
      file,
      line,
      state,
      fault,
      required,
      secrets: settings.secrets,
      mistakes,
      tools,
    };
  }

  /** Resolves once it is ready or down. */
  async restart(config: ApiConfig): Promise<void> {
    this.#settings = undefined;
    await this.source(config, new AbortController().signal);
    await this.#loading;
  }

  close(): void {
    this.#life.abort();
  }

  #catchUp(config: ApiConfig, { entry, fault }: Settings): void {
    const path = fault ? undefined : pathOf(entry, config);
    const settings = JSON.stringify([config, entry, fault]);
    const version = path && stampOf(path);
    const isNew = settings !== this.#settings;
    const { state } = this.#loaded;
    // No turn starts without a required one, so each asks again.
    const isNeeded = entry.failOnLoadError && state === 'down';
    const isStale =
      !fault &&
      !path &&
      Date.now() - this.#triedAt > (isNeeded ? NEEDED_RETRY_MS : FRESH_MS[state]);
    if (!isNew && version === this.#version && !isStale) return;

    this.#settings = settings;
    this.#version = version;
    this.#triedAt = Infinity;
    if (isNew) this.#loaded = STARTING;
    this.#life.abort();
    const { signal } = (this.#life = new AbortController());
    const loading = fault
      ? Promise.resolve(down(config, fault))
      : load(entry, config, this.#parts, signal);
    this.#loading = loading.then((loaded) => signal.aborted || this.#take(loaded, !path));
    if (path || isNeeded || (isNew && entry.failOnLoadError)) this.#wait = this.#loading;
    else if (isNew) this.#wait = atMost(FIRST_WAIT_MS, this.#loading);
  }

  #take(loaded: Loaded, isFetched: boolean): void {
    const before = this.#loaded;
    this.#triedAt = Date.now();
    if (loaded.digest === before.digest && loaded.fault === before.fault) return;
    // The API may well answer while its spec is out of reach.
    if (isFetched && before.state === 'ready' && loaded.state === 'down') return;
    this.#loaded = loaded;
    this.#parts.changed();
  }
}
