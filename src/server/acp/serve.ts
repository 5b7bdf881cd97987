// The engine as an agent of the Agent Client Protocol.
import * as acp from '@agentclientprotocol/sdk';
import manifest from '../../../package.json' with { type: 'json' };
import { toProblem } from '../../engine/conversation/messages.ts';
import type { Editor } from './editor.ts';
import { listSessions } from './listing.ts';
import { type AcpOptions, OpenSessions } from './open-sessions.ts';

const INTERNAL_ERROR = -32603;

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

/** Resolves once the stream has ended or `signal` has aborted, and all turns have stopped. */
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
