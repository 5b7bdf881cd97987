// One command that goes on running after its call has returned.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { errorText } from '../../../conversation/messages.ts';
import type { Secrets } from '../../../safety/secrets/secrets.ts';
import { withAnySignal } from '../../../signals.ts';
import { pause } from '../../../waiting.ts';
import { allEnded, drain, DYING_MS, type Launch, launch } from '../launch.ts';
import { forwardText } from '../plain-text.ts';
import { ProcessTree } from '../process-tree.ts';
import { shell } from '../shell.ts';
import type { BackgroundCommand, End, Stopper } from './commands.ts';
import { Tail } from './tail.ts';

const KEPT_CHARACTERS = 500_000;
/** A flood is slowed to 4 MB a second, as a terminal would slow it, since it may last for hours. */
const BYTES_PER_MS = 4000;

export class RunningCommand implements BackgroundCommand {
  /** Random, so that an id from before a reload never names another command. */
  readonly id = `bg-${randomBytes(3).toString('hex')}`;
  readonly conversation: string;
  readonly command: string;
  readonly cwd: string;
  readonly startedAt = Date.now();
  readonly ended: Promise<End>;
  end: End | undefined;
  #endIsNews = true;
  #stoppedBy: Stopper | undefined;
  readonly #tree = new ProcessTree();
  readonly #givenUp = Promise.withResolvers<void>();
  /** For waits, which `ended` would hold for as long as the command runs. */
  readonly #over = new AbortController();
  readonly #shown = new Tail(KEPT_CHARACTERS);
  readonly #unread = new Tail(KEPT_CHARACTERS);
  readonly #listeners = new Set<(text: string) => void>();
  readonly #waiters = new Set<(masked: string) => void>();

  constructor(conversation: string, given: Launch, secrets: Secrets) {
    this.conversation = conversation;
    this.command = given.command;
    this.cwd = given.cwd;
    // Masked as it comes, since a read may start in the middle of a secret.
    const masking = secrets.stream((masked) => {
      this.#unread.write(masked);
      for (const waiter of this.#waiters) waiter(masked);
    });
    const output = (text: string): void => masking.write(text);
    const show = (text: string): void => {
      this.#shown.write(text);
      for (const listener of this.#listeners) listener(text);
    };
    this.ended = this.#run(given, (stream) => forwardText(stream, output, show))
      .catch((error: unknown): End => {
        for (const tell of [output, show]) tell(`${errorText(error)}\n`);
        return {};
      })
      .then((end) => {
        masking.end();
        this.end = end;
        this.#over.abort();
        return end;
      });
  }

  output(): string {
    return this.#shown.text();
  }

  onOutput(listener: (text: string) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  stop(by: Stopper = 'user'): Promise<End> {
    if (!this.end && !this.#stoppedBy) {
      this.#stoppedBy = by;
      this.#kill();
    }
    return this.ended;
  }

  /** For the model: the masked output since the last read. */
  read(): { text: string; isNews: boolean } {
    const text = this.#unread.text();
    const isNews = text !== '' || (this.end !== undefined && this.#endIsNews);
    this.#unread.clear();
    if (this.end) this.#endIsNews = false;
    return { text, isNews };
  }

  /** Waits `ms` at most, and not past the end or any of `signals`. */
  async linger(ms: number, ...signals: AbortSignal[]): Promise<void> {
    await withAnySignal([...signals, this.#over.signal], (any) => pause(ms, any));
  }

  /** Lingers until the unread output holds `text` in any letter case. For '', any output does. */
  async waitFor(text: string, ms: number, signal: AbortSignal): Promise<boolean> {
    const wanted = text.toLowerCase();
    const found = new AbortController();
    let recent = '';
    const look = (masked: string): void => {
      recent = recent.slice(-wanted.length - 1) + masked.toLowerCase();
      if (masked && recent.includes(wanted)) found.abort();
    };
    look(this.#unread.text());
    this.#waiters.add(look);
    await this.linger(ms, signal, found.signal);
    this.#waiters.delete(look);
    return found.signal.aborted;
  }

  async #run(given: Launch, forward: (stream: Socket) => () => void): Promise<End> {
    const command = shell().awaitJobs + given.command;
    // Watchers such as esbuild's and Tailwind's quit when their input closes, so it stays open.
    const { child, streams } = launch({ ...given, command }, this.#tree, 'pipe');
    const flushes = streams.map((stream) => forward(paced(stream)));
    const holdsOutput = (): boolean => streams.some((stream) => stream.readable);
    try {
      await Promise.race([once(child, 'exit'), this.#givenUp.promise]);
      await drain(streams);
      // The workers of a server that has crashed would keep its port.
      if (child.exitCode !== 0 && !this.#stoppedBy && holdsOutput()) this.#kill();
      await Promise.race([allEnded(streams), this.#givenUp.promise]);
      if (this.#stoppedBy) return { stoppedBy: this.#stoppedBy };
      return { code: child.exitCode ?? undefined, signal: child.signalCode ?? undefined };
    } finally {
      for (const flush of flushes) flush();
      child.stdin?.destroy();
      for (const handle of [child, ...streams]) handle.unref();
      this.#tree.release(holdsOutput);
    }
  }

  #kill(): void {
    this.#tree.end();
    setTimeout(this.#givenUp.resolve, DYING_MS).unref();
  }
}

function paced(stream: Socket): Socket {
  return stream.on('data', ({ length }: Buffer) => {
    if (length < BYTES_PER_MS) return;
    stream.pause();
    setTimeout(() => stream.resume(), length / BYTES_PER_MS);
  });
}
