// The processes of outside agents: one for each conversation, kept between its turns.
import type { McpServer } from '@agentclientprotocol/sdk';
import type { LoadedConfig } from '../config/load.ts';
import { ProblemError } from '../conversation/messages.ts';
import type { AgentProcess } from './process.ts';

const LIMITS = {
  processes: 20,
  idleMs: 30 * 60_000,
  silenceMs: 120_000,
  /** How long an agent has to heed a cancel before it is killed. */
  cancelMs: 3_000,
  /** How long it must be quiet after its response, since updates can trail that. */
  trailMs: 100,
  lineBytes: 32 * 2 ** 20,
  /** These three count for one prompt. */
  outputBytes: 256 * 2 ** 20,
  textCharacters: 4_000_000,
  calls: 5_000,
};

export type AgentLimits = typeof LIMITS;

export interface HandedServers {
  servers: McpServer[];
  withheld: { name: string; why: string }[];
}

interface Slot {
  process: AgentProcess;
  /** Set while it is idle. */
  timer?: NodeJS.Timeout;
}

export class AgentPool {
  readonly limits: AgentLimits;
  /** The configured MCP servers, as an agent is told of them. */
  readonly servers: (config: LoadedConfig) => Promise<HandedServers>;
  /** By conversation, from the one that has been idle for longest. */
  readonly #slots = new Map<string, Slot>();
  readonly #closing = new Set<Promise<void>>();

  constructor(servers: AgentPool['servers'], limits?: Partial<AgentLimits>) {
    this.servers = servers;
    this.limits = { ...LIMITS, ...limits };
  }

  /** The conversation's process, if that `fits`. It is then busy until `rest` or `end`. */
  take(conversation: string, fits: (process: AgentProcess) => boolean): AgentProcess | undefined {
    const slot = this.#slots.get(conversation);
    if (!slot || !fits(slot.process)) return undefined;
    clearTimeout(slot.timer);
    slot.timer = undefined;
    return slot.process;
  }

  /** Gives the conversation a new process, which is busy. */
  replace(conversation: string, start: () => AgentProcess): AgentProcess {
    void this.end(conversation);
    this.#makeRoom();
    const process = start();
    this.#slots.set(conversation, { process });
    return process;
  }

  rest(conversation: string): void {
    const slot = this.#slots.get(conversation);
    if (!slot || slot.timer) return;
    slot.timer = setTimeout(() => void this.end(conversation), this.limits.idleMs).unref();
    this.#slots.delete(conversation);
    this.#slots.set(conversation, slot);
  }

  async end(conversation: string): Promise<void> {
    const slot = this.#slots.get(conversation);
    if (!slot) return;
    this.#slots.delete(conversation);
    clearTimeout(slot.timer);
    const closing = slot.process.close();
    this.#closing.add(closing);
    await closing;
    this.#closing.delete(closing);
  }

  async close(): Promise<void> {
    for (const conversation of this.#slots.keys()) void this.end(conversation);
    await Promise.all(this.#closing);
  }

  #makeRoom(): void {
    const limit = this.limits.processes;
    if (this.#slots.size < limit) return;
    const [idlest] = [...this.#slots].find(([, { timer }]) => timer) ?? [];
    if (!idlest) throw new ProblemError({ code: 'agent-too-many', args: { limit } });
    void this.end(idlest);
  }
}
