// One command on one connection.
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { ClientChannel } from 'ssh2';
import { Countdown } from '../../../waiting.ts';
import { checkCommand } from '../../shell/limits.ts';
import { VIM_MS, VIM_WARNING } from '../../shell/unattended.ts';
import type { RemoteCommand, RemoteExit } from '../connection.ts';
import { Frame } from './frame.ts';
import type { Link } from './link.ts';
import { QUESTION, type Script, scriptFor } from './script.ts';
import type { SudoDialogue } from './sudo.ts';

/** How long a command gets to die. */
const DYING_MS = 3000;
/** The warnings of Vim and sudo come in short chunks, so longer ones are not searched. */
const SHORT_CHUNK = 4096;
/** "sudo: 1 incorrect password attempt", which most languages also begin with the number. */
const SUDO_GAVE_UP = /^sudo(?:: |：)\d+ /m;

export interface Sudo {
  dialogue: SudoDialogue;
  declined: Set<string>;
}

export async function runRemotely(
  link: Link,
  command: RemoteCommand,
  sudo?: Sudo,
): Promise<RemoteExit> {
  checkCommand(command.command);
  const script = scriptFor(command.command, sudo !== undefined);
  const channel = await link.exec(script.line, command.signal);
  return new RemoteRun(link, channel, script, sudo).run(command);
}

class RemoteRun {
  readonly #link: Link;
  readonly #channel: ClientChannel;
  readonly #sudo: Sudo | undefined;
  readonly #frame: Frame;
  readonly #output: Readable;
  readonly #clock = new Countdown();
  readonly #timers: NodeJS.Timeout[] = [];
  /** Withdraws an open question. */
  readonly #over = new AbortController();
  readonly #result = Promise.withResolvers<RemoteExit>();
  #cut: RemoteExit['cut'];
  #exit: RemoteExit | undefined;
  #complaint = '';
  #openLine = '';

  constructor(link: Link, channel: ClientChannel, script: Script, sudo: Sudo | undefined) {
    this.#link = link;
    this.#channel = channel;
    this.#sudo = sudo;
    const resume = (): void => void channel.resume();
    this.#output = new Readable({ read: resume }).once('close', resume);
    this.#frame = new Frame(script, {
      ready: () => channel.write(script.text),
      output: (bytes) => this.#pass(bytes),
      exit: (code) => this.#finish(code),
    });
  }

  async run({ seconds, signal, onOutput }: RemoteCommand): Promise<RemoteExit> {
    const { lost } = this.#link;
    const stop = (): void => this.#end('stopped');
    const lose = (): void => this.#finish();
    try {
      signal.throwIfAborted();
      lost.throwIfAborted();
      signal.addEventListener('abort', stop);
      lost.addEventListener('abort', lose);
      this.#clock.start(seconds, () => this.#end('timed-out'));
      onOutput(this.#output);
      this.#channel.on('data', (chunk: Buffer) => this.#frame.write(chunk)).once('close', lose);
      const errors = createInterface({ input: this.#channel.stderr });
      errors.on('line', (line) => this.#onErrorLine(line));
      return await this.#result.promise;
    } finally {
      signal.removeEventListener('abort', stop);
      lost.removeEventListener('abort', lose);
      this.#clock.stop();
      this.#timers.forEach(clearTimeout);
      this.#release();
    }
  }

  #pass(bytes: Buffer): void {
    const text = this.#wholeLines(bytes);
    if (SUDO_GAVE_UP.test(text)) this.#sudo?.dialogue.gaveUp();
    if (VIM_WARNING.test(text)) {
      this.#timers.push(setTimeout(() => this.#end('needs-terminal'), VIM_MS));
    }
    if (!this.#output.destroyed && !this.#output.push(bytes)) this.#channel.pause();
  }

  /** Sudo writes one line in several pieces, which may arrive apart. */
  #wholeLines(bytes: Buffer): string {
    const text = bytes.length < SHORT_CHUNK ? this.#openLine + bytes.toString() : '';
    const end = text.lastIndexOf('\n') + 1;
    this.#openLine = text.slice(end, end + SHORT_CHUNK);
    return text.slice(0, end);
  }

  #onErrorLine(line: string): void {
    const [, process, helper] = QUESTION.exec(line) ?? [];
    if (process && helper) void this.#answer(process, helper);
    else if (line.trim()) this.#complaint = line.slice(0, 500);
  }

  async #answer(process: string, helper: string): Promise<void> {
    const { signal } = this.#over;
    if (!this.#sudo || signal.aborted) return;
    const { dialogue, declined } = this.#sudo;
    // The last answer may have been wrong, and must not be used to end the command.
    this.#channel.write('none \n');
    const asking = dialogue.answer(process, { signal, declined });
    const password = await this.#clock.pausedFor(asking).catch(() => undefined);
    if (!signal.aborted) this.#channel.write(`${helper} ${password ?? ''}\n`);
  }

  #end(why: RemoteExit['cut']): void {
    // Only a slow reader was being waited for.
    if (this.#exit) return this.#result.resolve(this.#exit);
    if (this.#cut) return;
    this.#cut = why;
    if (this.#frame.noise !== undefined) return this.#finish();
    this.#over.abort();
    this.#channel.end();
    this.#timers.push(setTimeout(() => this.#finish(), DYING_MS));
  }

  /** Without a code, the end of the command was not seen. */
  #finish(code?: number): void {
    if (this.#exit) return;
    const { noise } = this.#frame;
    const cut = code === undefined && (!this.#cut || this.#link.lost.aborted) ? 'lost' : this.#cut;
    const exit = (this.#exit = cut ? { cut } : { code });
    this.#sudo?.dialogue.finish(cut ? undefined : code);
    this.#frame.end();
    this.#output.push(null);
    this.#release();
    if (noise !== undefined) return this.#result.reject(this.#notStarted(noise));
    const resolve = (): void => this.#result.resolve(exit);
    if (this.#output.destroyed) return resolve();
    this.#output.once('close', resolve);
    if (cut) this.#timers.push(setTimeout(resolve, DYING_MS));
  }

  #release(): void {
    this.#over.abort();
    this.#channel.resume().stderr.resume();
    if (!this.#link.lost.aborted) this.#channel.close();
  }

  #notStarted(noise: string): Error {
    const { host, lost } = this.#link;
    if (lost.aborted) return lost.reason;
    if (this.#cut === 'stopped') {
      return new Error(`The command was stopped before it began on ${host.name}.`);
    }
    const said = `${noise}\n${this.#complaint}`.trim();
    return new Error(
      `The command did not start on ${host.name}, because the login shell did not run sh. ` +
        `Check the account with ssh.${said && ` The host said: ${said}`}`,
    );
  }
}
