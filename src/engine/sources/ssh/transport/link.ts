// A connection that has signed in, and its channels.
import type { Duplex, EventEmitter } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client, ClientChannel, SFTPWrapper } from 'ssh2';
import { errorText } from '../../../conversation/messages.ts';
import { atMost, LONGEST_TIMER_MS, unlessAborted } from '../../../waiting.ts';
import type { HostSettings } from '../config/settings.ts';
import { Throttle } from './throttle.ts';

const GOODBYE_MS = 500;
/** A server frees a session a moment after it has closed, so a refusal is not final at once. */
const FREEING_MS = 50;
const FREEING_TRIES = 3;

type Request<T> = (done: (error: Error | undefined, channel: T) => void) => void;

export class Link {
  readonly host: HostSettings;
  /** For handshakes with the hosts behind this one. */
  readonly throttle = new Throttle();
  readonly #client: Client;
  readonly #stream: Duplex;
  readonly #loss = new AbortController();
  readonly #ended = Promise.withResolvers<void>();
  /** Each resolves when its channel has closed. */
  readonly #commands = new Set<Promise<void>>();
  readonly #forwards = new Set<Promise<void>>();
  #sftp: Promise<SFTPWrapper> | undefined;

  constructor(host: HostSettings, client: Client, stream: Duplex) {
    this.host = host;
    this.#client = client;
    this.#stream = stream;
    const drop = (): void => this.#drop();
    const silentMs = host.aliveSeconds * (host.aliveCount + 1) * 1000;
    const silence = setTimeout(drop, Math.min(silentMs, LONGEST_TIMER_MS));
    stream.on('data', () => silence.refresh());
    client.on('error', drop).on('end', drop).on('close', drop);
    void this.#ended.promise.then(() => clearTimeout(silence));
  }

  /** Aborts when the connection is gone. */
  get lost(): AbortSignal {
    return this.#loss.signal;
  }

  exec(line: string, signal: AbortSignal): Promise<ClientChannel> {
    return this.#session('a shell', signal, (done) =>
      this.#client.exec(line, (error, channel) => {
        if (channel) track(this.#commands, channel);
        if (channel && signal.aborted) channel.resume().close();
        done(error, channel);
      }),
    );
  }

  /** One session serves all callers. */
  sftp(): Promise<SFTPWrapper> {
    if (this.#sftp) return this.#sftp;
    const opening = this.#session<SFTPWrapper>('SFTP', this.lost, (done) =>
      this.#client.sftp(done),
    );
    const forget = (): void => {
      if (this.#sftp === opening) this.#sftp = undefined;
    };
    opening.then(
      (sftp) => sftp.on('error', forget).once('end', forget).once('close', forget),
      forget,
    );
    return (this.#sftp = opening);
  }

  async forward(hostName: string, port: number): Promise<ClientChannel> {
    const channel = await this.#request<ClientChannel>((done) =>
      this.#client.forwardOut('127.0.0.1', 0, hostName, port, done),
    );
    track(this.#forwards, channel);
    return channel;
  }

  async closeWhenIdle(): Promise<void> {
    await Promise.all([...this.#commands, ...this.#forwards]);
    await this.close();
  }

  async close(): Promise<void> {
    if (!this.lost.aborted) this.#client.end();
    await atMost(GOODBYE_MS, this.#ended.promise);
    this.#drop();
  }

  #drop(): void {
    if (this.lost.aborted) return;
    this.#loss.abort(new Error(`The connection to ${this.host.name} dropped. Try again.`));
    this.#ended.resolve();
    this.#stream.destroy();
  }

  #request<T>(request: Request<T>): Promise<T> {
    const reply = new Promise<T>((resolve, reject) => {
      this.lost.throwIfAborted();
      request((error, channel) => (error ? reject(error) : resolve(channel)));
    });
    return unlessAborted(reply, this.lost);
  }

  /** A server at its MaxSessions refuses, and is asked again when one of ours has ended. */
  async #session<T>(what: string, signal: AbortSignal, request: Request<T>): Promise<T> {
    for (let idleTries = 0; ;) {
      signal.throwIfAborted();
      try {
        return await unlessAborted(this.#request(request), signal);
      } catch (error) {
        this.lost.throwIfAborted();
        signal.throwIfAborted();
        const isFull = error instanceof Error && 'reason' in error;
        if (!isFull || idleTries > 2 * FREEING_TRIES) {
          const refusal = `${this.host.name} refused to start ${what} (${errorText(error)}).`;
          throw new Error(`${refusal} Check its sshd_config.`);
        }
      }
      // The other requests that were sent with this one have been answered by then.
      await sleep(FREEING_MS);
      idleTries = this.#commands.size > 0 ? 0 : idleTries + 1;
      // With no command running, it can only be SFTP that holds the last session.
      if (idleTries === FREEING_TRIES && what !== 'SFTP') {
        this.#sftp?.then((sftp) => sftp.end()).catch(() => {});
      }
      if (idleTries === 0) await unlessAborted(Promise.race(this.#commands), signal);
    }
  }
}

function track(open: Set<Promise<void>>, channel: EventEmitter): void {
  const { promise, resolve } = Promise.withResolvers<void>();
  open.add(promise);
  channel.once('close', () => {
    open.delete(promise);
    resolve();
  });
}
