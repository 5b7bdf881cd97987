// One attempt to reach a host and sign in.
import ssh2, { type AuthenticationType, type NextAuthHandler } from 'ssh2';
import { anySignal } from '../../../signals.ts';
import { Countdown, LONGEST_TIMER_MS, unlessAborted } from '../../../waiting.ts';
import type { HostSettings } from '../config/settings.ts';
import { Authentication, type Credentials, type Handshake } from './authentication.ts';
import { address, describeFault, type Fault, hungUp } from './faults.ts';
import type { HostKeys } from './known-hosts.ts';
import { Link } from './link.ts';
import type { Asker } from './prompts.ts';
import { openRoute, type Route } from './routes.ts';

/** A server that looks up names or asks a directory can take far longer than its handshake. */
const SIGN_IN_SECONDS = 60;

export interface Dialling {
  host: HostSettings;
  keys: HostKeys;
  jump: Link | undefined;
  credentials: Credentials;
  asker: Asker;
}

/** The server's patience ended while the user was being asked. */
export class TooSlowError extends Error {}

/** The route or the server ended the handshake. */
class BrokenError extends Error {}

export class Dial implements Handshake {
  readonly #dialling: Dialling;
  readonly #clock = new Countdown();
  readonly #failure = new AbortController();
  #route: Route | undefined;
  #question: Promise<unknown> | undefined;

  constructor(dialling: Dialling) {
    this.#dialling = dialling;
  }

  async connect(): Promise<Link> {
    const { host, jump, asker } = this.#dialling;
    asker.signal.throwIfAborted();
    const signal = anySignal([asker.signal, this.#failure.signal]);
    this.#limit(
      host.connectSeconds,
      'Check that it is up and can be reached from here, or raise ConnectTimeout.',
    );
    const opening = openRoute(host, jump);
    try {
      this.#route = await unlessAborted(opening, signal);
      return await unlessAborted(this.#signIn(this.#route), signal);
    } catch (error) {
      this.fail(error);
      opening.then(({ stream }) => stream.on('error', () => {}).destroy()).catch(() => {});
      throw error instanceof BrokenError ? await this.#explained(error) : error;
    } finally {
      this.#clock.stop();
    }
  }

  readonly fail = (error: unknown): void => this.#failure.abort(error);

  async waitForUser<T>(work: Promise<T>): Promise<T> {
    this.#question = work;
    const answer = await this.#clock.pausedFor(work).finally(() => (this.#question = undefined));
    this.#failure.signal.throwIfAborted();
    return answer;
  }

  #signIn({ stream }: Route): Promise<Link> {
    const { host, keys, credentials, asker } = this.#dialling;
    const authentication = new Authentication(host, credentials, asker, this);
    const client = new ssh2.Client();
    client.on('error', (fault: Fault) => {
      // A key that did not sign is followed by the next.
      if (fault.level !== 'agent') this.fail(new BrokenError(describeFault(fault, host)));
    });
    client.on('close', () => this.fail(new BrokenError(hungUp(host))));
    client.on('change password', () =>
      this.fail(new Error(`The password on ${host.name} has expired. Change it with ssh.`)),
    );
    client.once('handshake', () =>
      this.#limit(SIGN_IN_SECONDS, 'It stalled while signing in. Check its load and its log.'),
    );
    client.connect({
      sock: stream,
      username: host.user,
      readyTimeout: 0,
      // Under load the replies queue behind output, so Link takes any data for a sign of life.
      keepaliveInterval: Math.min(host.aliveSeconds * 1000, LONGEST_TIMER_MS),
      keepaliveCountMax: Infinity,
      algorithms: { serverHostKey: keys.algorithms() },
      hostVerifier: (key: Buffer): boolean => {
        const objection = keys.objection(key);
        if (objection) this.fail(objection);
        return !objection;
      },
      authHandler: (offered: AuthenticationType[], partlyDone: boolean, next: NextAuthHandler) => {
        unlessAborted(authentication.next(offered, partlyDone), this.#failure.signal)
          .then(next)
          .catch(this.fail);
      },
    });
    return new Promise((resolve) =>
      client.once('ready', () => resolve(new Link(host, client, stream))),
    );
  }

  #limit(seconds: number, advice: string): void {
    const message = `${address(this.#dialling.host)} did not answer within ${seconds} s. ${advice}`;
    this.#clock.start(seconds, () => this.fail(new BrokenError(message)));
  }

  async #explained({ message }: Error): Promise<Error> {
    if (this.#question) {
      await this.#question;
      return new TooSlowError(
        `${this.#dialling.host.name} did not wait for the answer. Try again.`,
      );
    }
    const lastWords = await this.#route?.lastWords?.();
    return new Error(lastWords ? `${message} ${lastWords}` : message);
  }
}
