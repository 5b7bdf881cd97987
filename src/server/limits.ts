// What one user, or one address that cannot sign in, may take of an instance.
import type { ServerResponse } from 'node:http';
import type { Log } from '../engine/ports.ts';
import { LONGEST_TIMER_MS } from '../engine/waiting.ts';
import { HttpError } from './errors.ts';
import type { Settings } from './settings.ts';
import type { Caller } from './sign-in/sign-in.ts';

const MINUTE_MS = 60_000;
/** How long one user may hold up all others in a minute. */
const BLOCKING_MS = 1000;

interface Use {
  requests: number;
  blockedMs: number;
}

function tooMany(code: string, message: string, waitMs = 1000): HttpError {
  return new HttpError(429, code, message, { 'Retry-After': String(Math.ceil(waitMs / 1000)) });
}

export class Limits {
  readonly #limits: Settings['limits'];
  readonly #log: Log;
  /** By user, in this minute. */
  readonly #used = new Map<string, Use>();
  /** By address, in this minute. */
  readonly #failedSignIns = new Map<string, number>();
  #minuteEndsAt = 0;
  readonly #streams = new Map<string, Set<AbortController>>();
  /** By user, the last in line to begin a turn. */
  readonly #beginning = new Map<string, Promise<unknown>>();

  constructor(limits: Settings['limits'], log: Log) {
    this.#limits = limits;
    this.#log = log;
  }

  /** Only failures are refused, since all users behind a proxy have its address. */
  countFailedSignIn(address: string): void {
    this.#renewMinute();
    const limit = this.#limits.requestsPerMinute;
    const count = (this.#failedSignIns.get(address) ?? 0) + 1;
    this.#failedSignIns.set(address, count);
    if (count <= limit) return;
    const message = `Over ${limit} sign-ins from ${address} have failed within a minute.`;
    if (count === limit + 1) this.#log.warn(message);
    throw this.#notThisMinute('Too many sign-ins have failed.');
  }

  countRequest(caller: Caller): void {
    const limit = this.#limits.requestsPerMinute;
    if (++this.#useOf(caller).requests <= limit) return;
    throw this.#notThisMinute(`You may send ${limit} requests a minute.`);
  }

  /** Runs a check that blocks the process, unless the caller's have taken too long already. */
  countTime<Result>(caller: Caller, check: () => Result): Result {
    const use = this.#useOf(caller);
    if (use.blockedMs >= BLOCKING_MS) throw this.#notThisMinute('Your forms take long to check.');
    const startedAt = performance.now();
    try {
      return check();
    } finally {
      use.blockedMs += performance.now() - startedAt;
    }
  }

  /** Runs `begin`, which sends to or continues `id`, unless that would be one turn too many. */
  beginTurn<Result>(caller: Caller, id: string, begin: () => Promise<Result>): Promise<Result> {
    return this.oneAtATime(caller, async () => {
      await this.admitTurn(caller, id);
      return begin();
    });
  }

  /** A user's turns are begun one at a time, so that each is counted before the next. */
  oneAtATime<Result>({ user }: Caller, begin: () => Promise<Result>): Promise<Result> {
    const begun = Promise.resolve(this.#beginning.get(user)).then(begin);
    const settled = Promise.allSettled([begun]).then(() => {
      if (this.#beginning.get(user) === settled) this.#beginning.delete(user);
    });
    this.#beginning.set(user, settled);
    return begun;
  }

  /** Throws if a turn in `id` would be one too many. For use within `oneAtATime`. */
  async admitTurn({ conversations }: Caller, id: string): Promise<void> {
    const limit = this.#limits.turns;
    const open = await conversations.openTurns();
    if (open.length < limit || open.includes(id)) return;
    throw tooMany('too-many-turns', `${limit} of your turns run or wait. Cancel one, or wait.`);
  }

  /**
   * Counts `response` as a stream until it closes. The signal aborts when it must end: the client
   * has gone, its token has expired, or the server closes.
   */
  holdStream({ user, expiresAt = Infinity }: Caller, response: ServerResponse): AbortSignal {
    if (response.closed) return AbortSignal.abort();
    const open = this.#streams.get(user) ?? new Set<AbortController>();
    const limit = this.#limits.streams;
    if (open.size >= limit) {
      throw tooMany('too-many-streams', `You may have ${limit} streams open.`);
    }
    const stream = new AbortController();
    this.#streams.set(user, open.add(stream));
    const expiry = setTimeout(
      () => stream.abort(),
      Math.min(expiresAt - Date.now(), LONGEST_TIMER_MS),
    );
    response.once('close', () => {
      clearTimeout(expiry);
      stream.abort();
      open.delete(stream);
      if (open.size === 0) this.#streams.delete(user);
    });
    return stream.signal;
  }

  endStreams(): void {
    for (const open of this.#streams.values()) for (const stream of open) stream.abort();
  }

  #renewMinute(): void {
    if (Date.now() < this.#minuteEndsAt) return;
    this.#used.clear();
    this.#failedSignIns.clear();
    this.#minuteEndsAt = Date.now() + MINUTE_MS;
  }

  #useOf({ user }: Caller): Use {
    this.#renewMinute();
    const use = this.#used.get(user) ?? { requests: 0, blockedMs: 0 };
    this.#used.set(user, use);
    return use;
  }

  #notThisMinute(message: string): HttpError {
    return tooMany('too-many-requests', message, this.#minuteEndsAt - Date.now());
  }
}
