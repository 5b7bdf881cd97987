import { createHash, type Hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { HostState } from '../../../conversation/hosts.ts';
import { errorText } from '../../../conversation/messages.ts';
import { anySignal } from '../../../signals.ts';
import { CappedOutput } from '../../../tools/capped-output.ts';
import { LiveOutput } from '../../../tools/live-output.ts';
import type { Run, ToolContext } from '../../../tools/tool.ts';
import { unlessAborted } from '../../../waiting.ts';
import { forwardText } from '../../shell/plain-text.ts';
import { extendTail } from '../../shell/unattended.ts';
import type { Connection, RemoteExit } from '../connection.ts';
import type { Reach } from '../reach.ts';
import { type Ending, endingOf } from './endings.ts';

const CARD_BYTES = 4_000;
/** How much a read may print, on all hosts of a call together. */
const READ_MB = 256;
const LEAST_READ_MB_PER_HOST = 8;
/** Shorter than a call's grace after Stop, so the other hosts are reported though one is silent. */
const STOPPING_MS = 1_600;

export interface Plan {
  hosts: string[];
  command: string;
  seconds: number;
  sudo: boolean;
  /** It changes nothing, so it may be cut short. */
  reads: boolean;
  /** How the whole call has fared so far, as the log has it. */
  states: Map<string, HostState>;
}

export interface HostResult extends Ending {
  host: string;
  /** Hosts that ended alike and printed the same share one. */
  output: CappedOutput;
}

/** One command on its way to a call's hosts. */
export class Job {
  readonly hosts: string[];
  readonly states: Map<string, HostState>;
  readonly signal: AbortSignal;
  readonly #plan: Plan;
  readonly #reach: Reach;
  readonly #context: ToolContext;
  readonly #run: Run;
  readonly #connections: Map<string, Promise<Connection>>;
  readonly #limitMb: number;
  /** The first result of each kind, by its digest. */
  readonly #firsts = new Map<string, HostResult>();

  constructor(plan: Plan, reach: Reach, context: ToolContext, run: Run) {
    this.hosts = plan.hosts;
    this.states = plan.states;
    this.signal = run.signal;
    this.#plan = plan;
    this.#reach = reach;
    this.#context = context;
    this.#run = run;
    this.#connections = reach.open(plan.hosts, run.signal);
    const share = Math.max(Math.floor(READ_MB / plan.hosts.length), LEAST_READ_MB_PER_HOST);
    this.#limitMb = plan.reads ? share : Infinity;
  }

  /** Resolves when the host has connected, or has failed to. */
  connected(host: string): Promise<unknown> {
    return Promise.allSettled([this.#connections.get(host)]);
  }

  /** Never rejects. */
  async runOn(host: string): Promise<HostResult> {
    const { secrets, attachments } = this.#context;
    const output = new CappedOutput(attachments.outputs);
    const digest = createHash('sha256');
    const live = new LiveOutput(
      (sample) => this.#run.report({ host, state: 'running', output: sample }),
      this.#plan.reads ? this.hosts.length : 1,
    );
    const masking = secrets.stream((text) => {
      output.write(text);
      live.write(text);
    });
    const ending = await this.#execute(host, digest, (text) => masking.write(text)).catch(
      (error: unknown): Ending => {
        const cause = this.signal.aborted ? 'Stopped first.' : errorText(error);
        masking.write(cause);
        digest.update(cause);
        return { state: 'unreachable', words: 'not run' };
      },
    );
    masking.end();
    live.end();
    output.end();
    return this.#report({ host, output, ...ending }, digest.update(ending.words).digest('hex'));
  }

  /** `digest` gets the raw bytes, since two outputs that are not UTF-8 may read the same. */
  async #execute(host: string, digest: Hash, write: (text: string) => void): Promise<Ending> {
    const { command, seconds, sudo } = this.#plan;
    const connection = await (this.#connections.get(host) as Promise<Connection>);
    this.signal.throwIfAborted();
    this.#run.report({ host, state: 'running' });

    const flood = new AbortController();
    let room = this.#limitMb * 2 ** 20;
    let tail = '';
    let garbled = false;
    const take = (text: string): void => {
      if (room < 0) return flood.abort();
      room -= Buffer.byteLength(text);
      tail = extendTail(tail, text);
      garbled ||= text.includes('\uFFFD');
      write(text);
    };
    const hash = (bytes: Buffer): void => void digest.update(bytes);
    let flush: (() => void) | undefined;
    const running = connection.run({
      command,
      seconds,
      signal: anySignal([this.signal, flood.signal]),
      sudo: sudo ? { group: this.#reach.groupOf(host) } : undefined,
      onOutput(stream) {
        const stop = forwardText(stream.on('data', hash), take);
        flush = () => {
          stream.off('data', hash);
          stop();
        };
      },
    });
    const exit = await this.#exitOf(running);
    flush?.();
    if (!flood.signal.aborted) return endingOf(exit, this.#plan, { tail, garbled });
    return { state: 'flooded', words: `ended after ${this.#limitMb} MB of output. Ask for less` };
  }

  /** Undefined if the host has not answered Stop in time. */
  #exitOf(running: Promise<RemoteExit>): Promise<RemoteExit | undefined> {
    return unlessAborted(running, this.signal).catch(() =>
      Promise.race([running, sleep(STOPPING_MS, undefined, { ref: false })]),
    );
  }

  /** Shows a result on the card, and keeps only one copy of an output that several hosts gave. */
  #report(result: HostResult, digest: string): HostResult {
    const { host, state, exitCode, output } = result;
    const first = this.#firsts.get(digest);
    if (first) {
      output.discard();
      this.#run.report({ host, state, exitCode, sameAs: first.host });
      return { ...first, host };
    }
    this.#firsts.set(digest, result);
    const { text, handle } = output.within(CARD_BYTES);
    this.#run.report({ host, state, exitCode, output: text, handle });
    return result;
  }
}
