// A session with a server, over any transport and in any revision of the protocol.
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type CallToolResult,
  Client,
  type Prompt,
  ProtocolError,
  type RequestOptions,
  type Resource,
  SseError,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import manifest from '../../../package.json' with { type: 'json' };
import type { ServerEntry } from '../../engine/config/server-schema.ts';
import { anySignal } from '../../engine/signals.ts';
import type { Run } from '../../engine/tools/tool.ts';
import { LONGEST_TIMER_MS, atMost, unlessAborted } from '../../engine/waiting.ts';
import { Calls } from './calls.ts';
import { explain, needsSignIn } from './faults.ts';
import { timeoutMs } from './launch.ts';
import { type ListedTool, listTools } from './listing.ts';
import { StdioTransport } from './stdio.ts';

export interface Events {
  /** Aborts when the connection is no longer wanted. */
  signal: AbortSignal;
  tools(tools: ListedTool[]): void;
  /** Its resources or prompts have changed. */
  offers(): void;
  lost(error: unknown): void;
}

/** How long to wait for what is nice to have. */
const MOMENT_MS = 500;

export class Connection {
  readonly client: Client;
  readonly #transport: Transport;
  readonly #events: Events;
  readonly #calls: Calls;
  readonly #timeout: number;
  #resources?: Resource[];
  #prompts?: Prompt[];
  #listing: Promise<unknown> = Promise.resolve();
  #isRelistDue = false;
  #isChecking = false;
  tools: ListedTool[] = [];

  /** Resolves once its tools are known. */
  static async open(
    transport: Transport,
    mode: 'legacy' | 'auto',
    entry: ServerEntry,
    events: Events,
  ): Promise<Connection> {
    const connection = new Connection(transport, mode, timeoutMs(entry), events);
    const late = AbortSignal.timeout(Math.ceil(timeoutMs(entry)));
    try {
      await unlessAborted(connection.#start(), anySignal([events.signal, late]));
      return connection;
    } catch (error) {
      void transport.close();
      if (late.aborted) throw new Error(`It did not answer within ${timeoutMs(entry) / 1000} s.`);
      throw connection.#cause(error);
    }
  }

  constructor(transport: Transport, mode: 'legacy' | 'auto', timeout: number, events: Events) {
    this.#transport = transport;
    this.#events = events;
    this.#timeout = timeout;
    this.#calls = new Calls(timeout);
    const on = (onChanged: () => void) => ({ autoRefresh: false, debounceMs: 0, onChanged });
    this.client = new Client(
      { name: 'belay', version: manifest.version },
      {
        capabilities: { elicitation: { form: { applyDefaults: true } } },
        versionNegotiation: { mode },
        listChanged: {
          tools: on(() => this.#relist()),
          resources: on(() => this.#forgetOffers()),
          prompts: on(() => this.#forgetOffers()),
        },
      },
    );
    this.client.setRequestHandler('elicitation/create', ({ params }) => this.#calls.elicit(params));
  }

  options(signal?: AbortSignal): RequestOptions {
    return { signal, timeout: this.#timeout };
  }

  async resources(): Promise<Resource[]> {
    const { client } = this;
    if (!client.getServerCapabilities()?.resources) return [];
    return (this.#resources ??= (await client.listResources({}, this.options())).resources);
  }

  async prompts(): Promise<Prompt[]> {
    const { client } = this;
    if (!client.getServerCapabilities()?.prompts) return [];
    return (this.#prompts ??= (await client.listPrompts({}, this.options())).prompts);
  }

  async call(
    source: string,
    tool: ListedTool,
    args: Record<string, unknown>,
    run: Run,
  ): Promise<CallToolResult> {
    // Without an output schema: a result that strays from it is still what happened.
    const toolDefinition = { name: tool.name, inputSchema: tool.inputSchema as { type: 'object' } };
    try {
      const result = await this.#calls.run(source, run, (options) =>
        this.client.callTool({ name: tool.name, arguments: args }, { ...options, toolDefinition }),
      );
      // A call that adds tools should find them there in the next round.
      await atMost(MOMENT_MS, this.#listing);
      return result;
    } catch (error) {
      throw this.#cause(error);
    }
  }

  async close(): Promise<void> {
    const transport = this.#transport;
    if (transport instanceof StreamableHTTPClientTransport) {
      await atMost(
        MOMENT_MS,
        transport.terminateSession().catch(() => {}),
      );
    }
    await this.client.close();
  }

  #cause(error: unknown): unknown {
    return (this.#transport instanceof StdioTransport && this.#transport.fault) || error;
  }

  async #start(): Promise<void> {
    await this.client.connect(this.#transport, { timeout: LONGEST_TIMER_MS });
    const first = this.#listTools();
    this.#listing = first.catch(() => {});
    await first;
    this.client.onclose = () =>
      this.#events.lost(this.#cause(new Error('It closed the connection.')));
    if (this.#transport instanceof StdioTransport) return;
    this.client.onerror = (error) => this.#check(error);
    void this.client.autoOpenedSubscription?.closed.then(() => this.#listenAgain());
  }

  async #listTools(): Promise<void> {
    this.tools = await listTools(this.client, this.options());
  }

  /** One at a time, and one for a whole burst of changes. If it fails, the old list stands. */
  #relist(): void {
    if (this.#isRelistDue) return;
    this.#isRelistDue = true;
    this.#listing = this.#listing
      .then(async () => {
        this.#isRelistDue = false;
        await this.#listTools();
        if (!this.#events.signal.aborted) this.#events.tools(this.tools);
      })
      .catch(() => {});
  }

  #forgetOffers(): void {
    this.#resources = this.#prompts = undefined;
    this.#events.offers();
  }

  /** In the current revision changes come on a stream of their own, which a proxy may cut. */
  async #listenAgain(): Promise<void> {
    const { signal } = this.#events;
    const filter = this.client.autoOpenedSubscription?.honoredFilter ?? {};
    if (!Object.values(filter).some(Boolean)) return;
    try {
      while (!signal.aborted) {
        await sleep(1000, undefined, { signal, ref: false });
        const { closed } = await this.client.listen(filter, this.options());
        this.#relist();
        await closed;
      }
    } catch (error) {
      await this.#check(error);
    }
  }

  /**
   * HTTP has no end of its own, so after an error the server is asked whether it is still there.
   */
  async #check(error: unknown): Promise<void> {
    if (this.#isChecking || this.#events.signal.aborted || needsSignIn(error)) return;
    // An SSE session ends with its stream.
    if (error instanceof SseError) return this.#events.lost(explain(error));
    this.#isChecking = true;
    try {
      const isModern = this.client.getProtocolEra() === 'modern';
      await (isModern ? this.client.discover(this.options()) : this.client.ping(this.options()));
    } catch (failure) {
      if (!(failure instanceof ProtocolError)) this.#events.lost(explain(failure));
    } finally {
      this.#isChecking = false;
    }
  }
}
