// The engine has two halves: what is costly and exists once, and what each owner has of their own.
import { ProblemError } from '../conversation/messages.ts';
import type { Mention } from '../conversation/user-message.ts';
import { Memories } from '../memory/memories.ts';
import { BackgroundCommands } from '../sources/shell/background/commands.ts';
import { homeOf } from '../store/attachments.ts';
import { LOCAL_OWNER, type Store } from '../store/store.ts';
import { logProblems } from '../team/operator-log.ts';
import { assertMayChoose, type Caller, hasJsonMode, hasMachine, hasSource } from '../team/role.ts';
import { switchedOffBy } from '../tools/selectors.ts';
import type { Agent } from './agent.ts';
import { Conversations, type ConversationsParts } from './conversations.ts';
import { masker } from './masking.ts';
import { turnRunner } from './runners.ts';
import type { Actor, Sessions } from './sessions.ts';

export interface Shared extends Omit<Agent, 'background' | 'memories' | 'rules' | 'expand'> {
  sessions: Sessions;
  /** Aborts when Belay closes. */
  closing: AbortSignal;
  /** As an agent's, from the servers that `isOpen` lets through. */
  expand(
    message: string,
    signal: AbortSignal,
    isOpen: (server: string) => boolean,
  ): Promise<Mention[]>;
}

/** One owner's half. All that must last is in the store, so an idle one can be dropped. */
export class Account {
  readonly agent: Agent;
  readonly store: Store;
  readonly #shared: Shared;

  constructor(shared: Shared, store: Store) {
    const { sessions } = shared;
    const secrets = store.owner === LOCAL_OWNER ? shared.secrets : shared.secrets.of(store.owner);
    const turnsEnded = (): Promise<void> => sessions.turnsEnded();
    this.#shared = shared;
    this.store = store;
    this.agent = {
      ...shared,
      background: new BackgroundCommands(secrets),
      cache: shared.cache.of(store.owner),
      expand: (message, signal) => shared.expand(message, signal, () => true),
      memories: new Memories({ ...shared, secrets, store, turnsEnded }),
      rules: store.rules,
      secrets,
    };
  }

  actor(caller: Caller): Actor {
    return {
      home: homeOf(this.#shared.home, this.store.owner),
      store: this.store,
      caller,
      runTurn: (turn, current) => {
        if (turn.journal.progress.runner === 'json' && !hasJsonMode(current.role)) {
          throw new ProblemError({ code: 'role-lacks-machine' });
        }
        assertMayChoose(current.role, turn.journal.progress.choice);
        return turnRunner(this.#agentFor(current))(turn);
      },
      afterTurn: (id, events) => {
        if (caller.role) logProblems(id, events, this.#shared.ports.log);
        this.agent.memories.afterTurn(id, events);
      },
    };
  }

  conversations(caller: Caller, admit?: ConversationsParts['admit']): Conversations {
    const { agent } = this;
    const { sessions, closing, ports, config } = this.#shared;
    return new Conversations({
      actor: this.actor(caller),
      sessions,
      closing,
      ports,
      admit,
      release: (lineage) => agent.background.stopAll(lineage),
      endAgent: (id) => agent.outside.end(id),
      masker: () => masker(agent),
      retention: () => config().history,
    });
  }

  async close(): Promise<void> {
    await Promise.all([this.agent.background.stopAll(), this.agent.memories.close()]);
  }

  #agentFor(caller: Caller): Agent {
    const { config, expand, guide } = this.#shared;
    // What an operator switches off is closed to their users, though not to themselves.
    const isOff = (source: string): boolean =>
      switchedOffBy({ name: '', source, category: 'mcp' }, config()) !== undefined;
    const isOpen = (server: string): boolean =>
      !caller.role || (hasSource(caller.role, server) && !isOff(server));
    return {
      ...this.agent,
      caller,
      expand: (message, signal) => expand(message, signal, isOpen),
      // The role can change within a turn.
      get guide() {
        return hasMachine(caller.role) ? guide : guide.withoutFolders();
      },
    };
  }
}
