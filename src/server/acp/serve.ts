// The engine as an agent of the Agent Client Protocol.
import { randomUUID } from 'node:crypto';
import * as acp from '@agentclientprotocol/sdk';
import manifest from '../../../package.json' with { type: 'json' };
import { whyNotHere } from '../../engine/agent/one-turn.ts';
import { type Problem, toProblem } from '../../engine/conversation/messages.ts';
import type { Editor } from './editor.ts';
import { listSessions } from './listing.ts';
import { Session } from './session.ts';
import { type EngineOptions, type Place, Workspaces } from './workspaces.ts';

const INTERNAL_ERROR = -32603;
const NOT_FOUND = -32002;

const GREETING: acp.InitializeResponse = {
  protocolVersion: acp.PROTOCOL_VERSION,
  agentInfo: { name: 'belay', title: 'Belay', version: manifest.version },
  authMethods: [],
  agentCapabilities: {
    loadSession: true,
    promptCapabilities: { image: true, embeddedContext: true },
    mcpCapabilities: { http: true, sse: true },
    sessionCapabilities: { list: {}, close: {}, additionalDirectories: {} },
  },
};

export interface AcpOptions {
  engine: EngineOptions;
  /** A problem, with the step that mends it. */
  explain(problem: Problem): string;
}

class OpenSessions {
  readonly workspaces: Workspaces;
  readonly #all = new Map<string, Session>();
  readonly #editor: Editor;
  readonly #explain: AcpOptions['explain'];

  constructor(editor: Editor, { engine, explain }: AcpOptions) {
    this.workspaces = new Workspaces(editor, engine);
    this.#editor = editor;
    this.#explain = explain;
  }

  get(id: string): Session {
    const session = this.#all.get(id);
    if (!session) throw acp.RequestError.sessionNotFound(id);
    return session;
  }

  /** With `earlier`, it takes that conversation up, and replays it. */
  async open(place: Place, earlier?: string): Promise<acp.NewSessionResponse> {
    const id = earlier ?? randomUUID();
    const seat = await this.workspaces.join(id, place);
    const session = new Session({ id, editor: this.#editor, seat, explain: this.#explain });
    try {
      const why = earlier !== undefined && (await whyNotHere(seat.belay.conversations, id));
      if (why) throw new acp.RequestError(NOT_FOUND, why);
      await this.close(id);
      if (earlier) await session.replay();
      const state = session.state();
      this.#all.set(id, session);
      // An editor knows a new session only once it has the response.
      setImmediate(() => session.offerCommands());
      return { sessionId: id, ...state };
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  cancel(id: string): void {
    this.#all.get(id)?.cancel();
  }

  async close(id: string): Promise<void> {
    const session = this.#all.get(id);
    this.#all.delete(id);
    await session?.close();
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#all.keys()].map((id) => this.close(id)));
  }
}

/** Resolves once the stream has ended or `signal` has aborted, and all turns are stopped and stored. */
export async function serveAcp(
  stream: acp.Stream,
  options: AcpOptions,
  signal?: AbortSignal,
): Promise<void> {
  const handling = new Set<Promise<unknown>>();

  /** The SDK would hide an error's words behind "Internal error". */
  function handler<Params, Result>(
    handle: (params: Params, signal: AbortSignal) => Promise<Result>,
  ) {
    return async ({ params, signal }: acp.AgentHandlerContext<Params>): Promise<Result> => {
      const work = handle(params, signal);
      handling.add(work);
      try {
        return await work;
      } catch (error) {
        if (error instanceof acp.RequestError) throw error;
        throw new acp.RequestError(INTERNAL_ERROR, options.explain(toProblem(error)));
      } finally {
        handling.delete(work);
      }
    };
  }

  const connection = acp
    .agent({ name: 'belay' })
    .onRequest('initialize', ({ params }) => {
      editor.can = params.clientCapabilities ?? {};
      return GREETING;
    })
    .onRequest(
      'session/new',
      handler((params) => sessions.open(params)),
    )
    .onRequest(
      'session/load',
      handler((params) => sessions.open(params, params.sessionId)),
    )
    .onRequest(
      'session/list',
      handler((params) =>
        sessions.workspaces.peek(params.cwd ?? undefined, ({ conversations }) =>
          listSessions(conversations, params),
        ),
      ),
    )
    .onRequest(
      'session/close',
      handler(({ sessionId }) => sessions.close(sessionId)),
    )
    .onRequest(
      'session/set_mode',
      handler(async ({ sessionId, modeId }) => sessions.get(sessionId).pick('mode', modeId)),
    )
    .onRequest(
      'session/set_config_option',
      handler(async ({ sessionId, configId, value }) => {
        const session = sessions.get(sessionId);
        await session.pick(configId, value);
        return { configOptions: session.state().configOptions ?? [] };
      }),
    )
    .onRequest(
      'session/prompt',
      handler(async ({ sessionId, prompt }, signal) => ({
        stopReason: await sessions.get(sessionId).prompt(prompt, signal),
      })),
    )
    .onNotification('session/cancel', ({ params }) => sessions.cancel(params.sessionId))
    .connect(stream);
  const editor: Editor = { client: connection.client, can: {} };
  const sessions: OpenSessions = new OpenSessions(editor, options);

  signal?.addEventListener('abort', () => connection.close());
  await connection.closed;
  await Promise.allSettled([sessions.closeAll(), ...handling]);
  // Any that were being opened meanwhile.
  await sessions.closeAll();
}
