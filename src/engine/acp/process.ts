// One agent's process, and the connection to it.
import { Readable, Writable } from 'node:stream';
import * as acp from '@agentclientprotocol/sdk';
import { errorText, type Problem, ProblemError } from '../conversation/messages.ts';
import { isObject } from '../is-object.ts';
import { Child } from '../programs/child.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import { atMost, pause, unlessAborted } from '../waiting.ts';
import { type Exchange, USED_UPDATES } from './exchange.ts';
import { problemOfError, problemOfExit } from './faults.ts';
import type { Launch } from './launch.ts';
import type { AgentLimits } from './pool.ts';

const KEPT_STDERR = 4000;
/** How long its exit is awaited once its output has closed. */
const EXIT_MS = 1000;
/** How often Belay waits for the updates of an agent that never falls quiet. */
const MAX_QUIET_WAITS = 10;
const { agent: toAgent, client: toClient } = acp.methods;

/** The SDK would complain on standard error of each kind of update that it does not know. */
function isUnusedUpdate(message: acp.AnyMessage): boolean {
  if (!('method' in message) || message.method !== toClient.session.update) return false;
  const update = isObject(message.params) && message.params.update;
  return !(isObject(update) && USED_UPDATES.has(update.sessionUpdate));
}

export class AgentProcess {
  readonly launch: Launch;
  capabilities: acp.AgentCapabilities = {};
  session?: string;
  /** The `seq` of its last `round`. If the log has a later one, another window has taken over. */
  round?: number;
  wasPrompted = false;
  readonly #child: Child;
  readonly #connection: acp.ClientConnection;
  readonly #limits: AgentLimits;
  readonly #secrets: Secrets;
  /** Aborts with a `ProblemError` once it is of no more use. */
  readonly #fault = new AbortController();
  /** Without one, updates are passed over, such as the history that a load replays. */
  #exchange?: Exchange;
  #silence?: NodeJS.Timeout;
  #bytes = 0;
  #stderr = '';

  constructor(launch: Launch, limits: AgentLimits, secrets: Secrets) {
    this.launch = launch;
    this.#limits = limits;
    this.#secrets = secrets;
    this.#child = new Child(launch.program, launch.inherited, (text) => {
      this.#stderr = (this.#stderr + text).slice(-KEPT_STDERR);
    });
    const { stdin, stdout } = this.#child.process;
    const input = Readable.toWeb(stdout) as ReadableStream<Uint8Array>;
    const options = { maxMessageBytes: limits.lineBytes };
    const { readable, writable } = acp.ndJsonStream(Writable.toWeb(stdin), input, options);
    const sieve = new TransformStream<acp.AnyMessage, acp.AnyMessage>({
      transform: (message, next) => {
        this.#silence?.refresh();
        if (!isUnusedUpdate(message)) next.enqueue(message);
      },
    });
    this.#connection = this.#client().connect({ readable: readable.pipeThrough(sieve), writable });
    stdout.on('data', (chunk: Buffer) => {
      this.#bytes += chunk.length;
      if (this.#bytes > limits.outputBytes) this.#flooded();
    });
    void this.#child.ended.then((exit) => {
      this.#fail(problemOfExit(launch.agent, exit, secrets.mask(this.#stderr)));
    });
  }

  get isAlive(): boolean {
    return !this.#fault.signal.aborted && !this.#connection.signal.aborted;
  }

  /** Takes up the session `earlier` if it can, and else begins a new one. */
  async open(earlier: string | undefined): Promise<void> {
    const { agent } = this.#connection;
    const fs = { readTextFile: true, writeTextFile: !this.launch.agent.writesItself };
    const { agentCapabilities = {}, protocolVersion } = await this.#await(
      agent.request<acp.InitializeResponse, acp.InitializeRequest>(toAgent.initialize, {
        protocolVersion: acp.PROTOCOL_VERSION,
        clientCapabilities: { fs, terminal: true },
      }),
    );
    if (protocolVersion !== acp.PROTOCOL_VERSION) {
      const own = acp.PROTOCOL_VERSION;
      const detail = `It speaks version ${protocolVersion} of ACP, and Belay version ${own}.`;
      throw new ProblemError({ code: 'agent-unstartable', args: this.#args, detail });
    }
    this.capabilities = agentCapabilities;
    const mcpServers = this.launch.servers.filter((server) => this.takes(server));
    const place = { cwd: this.launch.folder, mcpServers };
    if (earlier && agentCapabilities.loadSession && (await this.#load(earlier, place))) return;
    const request = agent.request<acp.NewSessionResponse>(toAgent.session.new, place);
    this.session = (await this.#await(request)).sessionId;
  }

  takes(server: acp.McpServer): boolean {
    return !('url' in server) || this.capabilities.mcpCapabilities?.[server.type] === true;
  }

  /** When `signal` aborts, it cancels, and kills an agent that does not heed that. */
  async prompt(
    prompt: acp.ContentBlock[],
    exchange: Exchange,
    signal: AbortSignal,
  ): Promise<acp.PromptResponse> {
    this.#exchange = exchange;
    this.wasPrompted = true;
    this.#bytes = 0;
    const params = { sessionId: this.session ?? '', prompt };
    const request = this.#connection.agent.request<acp.PromptResponse>(
      toAgent.session.prompt,
      params,
    );
    try {
      const response = await unlessAborted(this.#await(request), signal);
      await this.#untilQuiet();
      return response;
    } catch (error) {
      const isSilent = error instanceof ProblemError && error.problem.code === 'agent-silent';
      if (isSilent || signal.aborted) await this.#cancel(request, exchange);
      throw error;
    } finally {
      this.#exchange = undefined;
    }
  }

  close(): Promise<void> {
    this.#fail({ code: 'agent-cut-off', args: this.#args });
    this.#connection.close();
    return this.#child.close();
  }

  get #args(): { agent: string } {
    return { agent: this.launch.agent.title };
  }

  #client(): acp.ClientApp {
    const { session, fs, terminal } = toClient;
    const serve =
      <Params, Response>(handle: (params: Params, exchange: Exchange) => Promise<Response>) =>
      ({ params }: { params: Params }): Promise<Response> =>
        this.#serve((exchange) => handle(params, exchange));
    const client = acp.client({ name: 'belay' });
    if (!this.launch.agent.writesItself) {
      client.onRequest(
        fs.writeTextFile,
        serve((params, { files }) => files.write(params)),
      );
    }
    return client
      .onNotification(session.update, ({ params }) => this.#update(params))
      .onRequest(
        session.requestPermission,
        serve((params, { permissions }) => permissions.request(params)),
      )
      .onRequest(
        fs.readTextFile,
        serve((params, { files }) => files.read(params)),
      )
      .onRequest(
        terminal.create,
        serve((params, { terminals }) => terminals.create(params)),
      )
      .onRequest(
        terminal.output,
        serve((params, { terminals }) => terminals.output(params)),
      )
      .onRequest(
        terminal.waitForExit,
        serve((params, { terminals }) => terminals.waitForExit(params)),
      )
      .onRequest(
        terminal.kill,
        serve((params, { terminals }) => terminals.kill(params)),
      )
      .onRequest(
        terminal.release,
        serve((params, { terminals }) => terminals.release(params)),
      );
  }

  #update({ sessionId, update }: acp.SessionNotification): void {
    if (!this.#fault.signal.aborted) this.#exchange?.update(update, sessionId === this.session);
    if (this.#exchange?.isFlooded) this.#flooded();
  }

  async #serve<Response>(handle: (exchange: Exchange) => Promise<Response>): Promise<Response> {
    try {
      if (this.#exchange?.isFlooded) this.#flooded();
      if (!this.#exchange || !this.isAlive) throw new Error('No prompt is running.');
      return await handle(this.#exchange);
    } catch (error) {
      if (error instanceof acp.RequestError) throw error;
      throw acp.RequestError.internalError(undefined, this.#secrets.mask(errorText(error)));
    } finally {
      this.#silence?.refresh();
    }
  }

  async #load(sessionId: string, place: acp.NewSessionRequest): Promise<boolean> {
    const request = this.#connection.agent.request(toAgent.session.load, { ...place, sessionId });
    try {
      await this.#await(request);
    } catch (error) {
      if (error instanceof ProblemError && error.problem.code === 'agent-failed') return false;
      throw error;
    }
    await this.#untilQuiet();
    this.session = sessionId;
    return true;
  }

  async #cancel(request: Promise<unknown>, exchange: Exchange): Promise<void> {
    const params = { sessionId: this.session ?? '' };
    this.#connection.agent.notify(toAgent.session.cancel, params).catch(() => {});
    exchange.cancel();
    let isHeeded = false;
    await atMost(
      this.#limits.cancelMs,
      request.finally(() => (isHeeded = true)),
    );
    if (isHeeded) await this.#untilQuiet();
    else await this.close();
  }

  /** Updates can trail a response. */
  async #untilQuiet(): Promise<void> {
    for (let waits = 0; waits < MAX_QUIET_WAITS; waits++) {
      const before = this.#bytes;
      await pause(this.#limits.trailMs, this.#fault.signal);
      if (this.#bytes === before) return;
    }
  }

  /** The response, or a `ProblemError` that says what came instead. */
  async #await<Response>(request: Promise<Response>): Promise<Response> {
    const { silenceMs } = this.#limits;
    const { signal } = this.#fault;
    const silence = setTimeout(() => {
      if (this.#exchange?.isBusy) silence.refresh();
      else this.#fail({ code: 'agent-silent', args: { ...this.#args, seconds: silenceMs / 1000 } });
    }, silenceMs);
    this.#silence = silence;
    try {
      return await unlessAborted(request, signal);
    } catch (error) {
      const problem = problemOfError(this.launch.agent, error, (text) => this.#secrets.mask(text));
      if (problem) throw new ProblemError(problem);
      if (!signal.aborted) await atMost(EXIT_MS, this.#child.ended);
      this.#fail({ code: 'agent-crashed', args: this.#args, detail: errorText(error) });
      throw signal.reason;
    } finally {
      clearTimeout(silence);
      this.#silence = undefined;
    }
  }

  #flooded(): void {
    this.#fail({ code: 'agent-flood', args: this.#args });
    void this.close();
  }

  /** The first fault counts. */
  #fail(problem: Problem): void {
    this.#fault.abort(new ProblemError(problem));
  }
}
