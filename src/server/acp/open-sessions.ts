// The sessions that one editor has open.
import { randomUUID } from 'node:crypto';
import { type NewSessionResponse, RequestError } from '@agentclientprotocol/sdk';
import { whyNotHere } from '../../engine/agent/one-turn.ts';
import type { Problem } from '../../engine/conversation/messages.ts';
import type { Editor } from './editor.ts';
import { Session } from './session.ts';
import { type EngineOptions, type Place, Workspaces } from './workspaces.ts';

const NOT_FOUND = -32002;

export interface AcpOptions {
  engine: EngineOptions;
  /** A problem, with the step that mends it. */
  explain(problem: Problem): string;
}

export class OpenSessions {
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
    if (!session) throw RequestError.sessionNotFound(id);
    return session;
  }

  /** With `earlier`, it takes that conversation up, and replays it. */
  async open(place: Place, earlier?: string): Promise<NewSessionResponse> {
    const id = earlier ?? randomUUID();
    const seat = await this.workspaces.join(id, place);
    const session = new Session({ id, editor: this.#editor, seat, explain: this.#explain });
    try {
      const why = earlier !== undefined && (await whyNotHere(seat.belay.conversations, id));
      if (why) throw new RequestError(NOT_FOUND, why);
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
