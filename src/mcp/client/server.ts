// One server's life: it starts, is ready, goes down, and starts again.
import { isDeepStrictEqual } from 'node:util';
import type { LoadedConfig } from '../../engine/config/load.ts';
import type { ServerEntry } from '../../engine/config/server-schema.ts';
import type { ServerConfig } from '../../engine/config/servers.ts';
import type { StoredValue } from '../../engine/config/variables.ts';
import { errorText } from '../../engine/conversation/messages.ts';
import { Child } from '../../engine/programs/child.ts';
import { SetupError } from '../../engine/programs/setup-error.ts';
import { stampCheck, stampOf, type Stamps } from '../../engine/stamps.ts';
import { atMost, unlessAborted } from '../../engine/waiting.ts';
import type { Connection } from './connection.ts';
import { resolveEntry, storedValues } from './launch.ts';
import type { ListedTool } from './listing.ts';
import type { Account } from './oauth.ts';
import { type Parts, type ServerState, SignInError } from './parts.ts';

const FIRST_WAIT_MS = 5000;
const BACK_OFF_MS = [250, 1000, 2000, 4000, 8000, 16_000];
/** After the back-off, it is tried this seldom, and only when Belay is used. */
const REST_MS = 30_000;
const STDERR_CHARACTERS = 64_000;
const LAST_WORDS_CHARACTERS = 600;
/** Node's and Java's. They would push the error itself out of the last words. */
const STACK_FRAME = /^(?: {4}|\t)at .*\r?\n/gm;

/** What cannot change without a restart. */
function launchOf({ entry, ...rest }: ServerConfig): unknown {
  return {
    ...rest,
    line: undefined,
    entry: { ...entry, risk: undefined, disabledTools: undefined },
  };
}

export class Server {
  readonly #parts: Parts;
  readonly #changed: () => void;
  #whole: LoadedConfig;
  #state: ServerState['state'] = 'starting';
  #fault?: string;
  #needsSignIn = false;
  #tools: ListedTool[] = [];
  #stderr = '';
  /** The end of what its current process has written there. */
  #lastWords = '';
  #connection?: Connection;
  #children: Child[] = [];
  /** Aborts when the current start, or the connection that it made, is given up. */
  #life = new AbortController();
  #attempt?: Promise<void>;
  #stopped: Promise<unknown> = Promise.resolve();
  #firstStart?: Promise<unknown>;
  /** What it was started with besides its entry: the window's state, and its `envFile`. */
  #startedIn?: unknown;
  #startedFrom: Stamps = {};
  #failures = 0;
  #triedAt = 0;
  #timer?: NodeJS.Timeout;
  #closed = false;
  config: ServerConfig;
  /** Of a server that takes OAuth. */
  account?: Account;

  constructor(config: ServerConfig, whole: LoadedConfig, parts: Parts, changed: () => void) {
    this.config = config;
    this.#whole = whole;
    this.#parts = parts;
    this.#changed = changed;
  }

  get name(): string {
    return this.config.name;
  }

  status(): ServerState {
    const { name, source } = this.config;
    const fault = this.#state === 'starting' ? 'It has not answered yet.' : this.#fault;
    const tools = this.tools().length;
    return { name, source, state: this.#state, fault, needsSignIn: this.#needsSignIn, tools };
  }

  /** They outlast a crash, since a call starts the server again. */
  tools(): ListedTool[] {
    return this.#tools.filter(({ name }) => !this.config.entry.disabledTools?.includes(name));
  }

  stderr(): string {
    return this.#stderr;
  }

  storedValues(): StoredValue[] {
    return storedValues(this.config);
  }

  update(config: ServerConfig, whole: LoadedConfig): void {
    const before = this.config;
    this.config = config;
    this.#whole = whole;
    if (!isDeepStrictEqual(launchOf(before), launchOf(config))) void this.restart();
    else if (!isDeepStrictEqual(before, config)) this.#changed();
  }

  /** Starts it if it has never run, if what it was started with has changed, or after a rest. */
  wake(): void {
    if (this.#isOutdated()) void this.restart();
    else if (this.#state === 'down' && Date.now() - this.#triedAt > REST_MS) void this.#try();
  }

  restart(): Promise<void> {
    this.#stop();
    this.#startedIn = this.#place();
    this.#startedFrom = {};
    this.#failures = 0;
    this.#tools = [];
    this.#become('starting');
    const attempt = this.#try();
    const waitMs = this.config.entry.command && this.#parts.programWaitMs;
    this.#firstStart = atMost(waitMs || FIRST_WAIT_MS, attempt);
    return attempt;
  }

  async awaitFirstStart(signal: AbortSignal): Promise<void> {
    for (let awaited; this.#state === 'starting' && awaited !== this.#firstStart;) {
      awaited = this.#firstStart;
      await unlessAborted(Promise.resolve(awaited), signal);
    }
  }

  /** Resolves once it is ready or down. */
  async settled(): Promise<void> {
    while (this.#attempt) await this.#attempt;
  }

  /** Undefined unless it is ready. */
  get current(): Connection | undefined {
    return this.#connection;
  }

  /** Starts it now if it is down. Rejects with the reason if it stays so. */
  async connection(signal: AbortSignal): Promise<Connection> {
    if (!this.#connection) void this.#try();
    await unlessAborted(this.settled(), signal);
    if (this.#connection) return this.#connection;
    const why = this.#closed ? 'It has been removed.' : this.#fault;
    throw new Error(`The MCP server ${this.name} is down. ${why}`);
  }

  /** It stays up, since other tools may need less. */
  askForSignIn(): void {
    this.#needsSignIn = true;
    this.#changed();
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#stop();
    await this.#stopped;
  }

  #try(): Promise<void> {
    if (this.#closed || this.#attempt) return Promise.resolve(this.#attempt);
    clearTimeout(this.#timer);
    this.#life = new AbortController();
    const { signal } = this.#life;
    this.#triedAt = Date.now();
    this.#attempt = this.#connect(signal).then(
      (connection) => this.#succeed(connection, signal),
      (error) => this.#fail(error, signal),
    );
    return this.#attempt;
  }

  async #connect(signal: AbortSignal): Promise<Connection> {
    const { ports, environment } = this.#parts;
    // The old process may hold a port or a lock.
    await this.#stopped;
    if (this.config.mistake) throw new SetupError(this.config.mistake);
    if (ports.restricted()) throw new SetupError('No server starts in Restricted Mode.');
    const entry = await resolveEntry(this.config, this.#parts);
    const inherited = await environment(this.#whole);
    signal.throwIfAborted();
    if (entry.envFile) this.#startedFrom = { [entry.envFile]: stampOf(entry.envFile) };

    const events = {
      signal,
      tools: (tools: ListedTool[]) => this.#relist(tools),
      offers: this.#changed,
      lost: (error: unknown) => this.#fail(error, signal),
    };
    if (entry.url) {
      const { accountFor, connectRemote } = await import('./remote.ts');
      this.account = accountFor(entry, this.#parts);
      return connectRemote(entry, this.account, events);
    }
    const spawn = (): Child => this.#spawn(entry, inherited);
    const child = spawn();
    const { connectLocal } = await import('./local.ts');
    return connectLocal(entry, child, spawn, events);
  }

  #place(): unknown {
    const { folders, restricted } = this.#parts.ports;
    return [folders(), restricted()];
  }

  #isOutdated(): boolean {
    return !isDeepStrictEqual(this.#place(), this.#startedIn) || !stampCheck()(this.#startedFrom);
  }

  #spawn(entry: ServerEntry, inherited: NodeJS.ProcessEnv): Child {
    const masking = this.#parts.secrets.stream((text) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_CHARACTERS);
      if (this.#children.includes(child)) {
        const words = (this.#lastWords + text).replace(STACK_FRAME, '');
        this.#lastWords = words.slice(-LAST_WORDS_CHARACTERS);
      }
    });
    const child: Child = new Child(entry, inherited, (text) => masking.write(text));
    void child.ended.then(() => masking.end());
    this.#children.push(child);
    return child;
  }

  #succeed(connection: Connection, signal: AbortSignal): void {
    if (signal.aborted) return void connection.close();
    this.#attempt = undefined;
    this.#connection = connection;
    this.#tools = connection.tools;
    this.#become('ready');
  }

  #relist(tools: ListedTool[]): void {
    this.#tools = tools;
    this.#changed();
  }

  #fail(error: unknown, signal: AbortSignal): void {
    if (signal.aborted) return;
    const lastWords = this.#lastWords.trim();
    if (this.#connection && Date.now() - this.#triedAt > REST_MS) this.#failures = 0;
    this.#stop();
    const delay = error instanceof SetupError ? undefined : BACK_OFF_MS[this.#failures++];
    if (delay) this.#timer = setTimeout(() => this.#try(), delay).unref();

    const needsSignIn = error instanceof SignInError;
    const words = [
      errorText(error),
      needsSignIn && signInAdvice(this.name),
      lastWords && `It last wrote: ${lastWords}`,
    ];
    const fault = this.#parts.secrets.mask(words.filter(Boolean).join(' ')).toWellFormed();
    this.#become('down', fault, needsSignIn);
  }

  #stop(): void {
    this.#life.abort();
    clearTimeout(this.#timer);
    const open = [this.#connection, ...this.#children.splice(0)];
    this.#stopped = Promise.allSettled([this.#stopped, ...open.map((each) => each?.close())]).then(
      () => {},
    );
    this.#connection = undefined;
    this.#attempt = undefined;
    this.#lastWords = '';
  }

  #become(state: ServerState['state'], fault?: string, needsSignIn = false): void {
    this.#state = state;
    this.#fault = fault;
    this.#needsSignIn = needsSignIn;
    this.#parts.ports.log.info(`MCP server ${this.name} is ${state}. ${fault ?? ''}`.trim());
    this.#changed();
  }
}

export function signInAdvice(name: string): string {
  return `Sign in from Belay's view of tools, or with: belay mcp login ${name}`;
}
