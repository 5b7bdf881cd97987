// Many users on one engine.
import type { Account, Shared } from '../agent/account.ts';
import type { Conversations } from '../agent/conversations.ts';
import { Poll } from '../agent/poll.ts';
import type { SendOptions } from '../agent/session.ts';
import { ProblemError } from '../conversation/messages.ts';
import type { MemoryBook } from '../memory/types.ts';
import { workspaceOf } from '../ports.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import type { StandingRule } from '../store/standing-rules.ts';
import type { Store } from '../store/store.ts';
import { Accounts } from './accounts.ts';
import { RoleHosts } from './role-hosts.ts';
import { hasJsonMode, type Role } from './role.ts';
import { sweep, type TurnLimits } from './sweep.ts';

const DEFAULT_ROLE: Role = { tools: ['*'], hosts: [], level: 'safe', machine: false, models: [] };
const MAX_SWEEP_MS = 10_000;
const TIDY_MS = 3_600_000;
/** No name that a user signs in with can make them the editor's own user. */
const OWNER_PREFIX = 'user:';
const MAX_OWNER = 250;

export interface User {
  /** Any two names that differ are two users, also in letter case alone. */
  owner: string;
  /** What is left out is as in the default role: all tools, no hosts, safe calls, no machine. */
  role?: Partial<Role>;
  /** Without `Bearer`. It is kept in memory for the turns that this view starts or joins. */
  token?: string;
}

/** What one user can do. It is cheap and needs no closing, so make one for each request. */
export interface UserView {
  readonly conversations: Conversations;
  readonly hosts: Pick<RoleHosts, 'choices' | 'pick'>;
  /** Each user has masks of their own. */
  readonly secrets: Secrets;
  /** Without drafts of skills, since a skill is for everyone. */
  memories(): Promise<Omit<MemoryBook, 'drafts' | 'settleDraft'>>;
  standingRules(): Promise<StandingRule[]>;
  revokeRule(id: string): Promise<boolean>;
}

function checked(owner: string): string {
  // A database would store a NUL or half a surrogate pair as another character.
  const isSound = owner.length > 0 && owner.length <= MAX_OWNER && !/[\p{Cc}\p{Cs}]/u.test(owner);
  if (!isSound) throw new ProblemError({ code: 'bad-owner', args: { limit: MAX_OWNER } });
  return OWNER_PREFIX + owner;
}

export class Team {
  readonly #shared: Shared;
  readonly #store: Store;
  readonly #limits: TurnLimits;
  readonly #accounts: Accounts;
  readonly #polls: Poll[];
  #ping?: Promise<unknown>;

  constructor(shared: Shared, store: Store, limits: Partial<TurnLimits>) {
    const { silentMs = 300_000, waitingMs = 1_800_000 } = limits;
    const { closing, ports } = shared;
    this.#shared = shared;
    this.#store = store;
    this.#limits = { silentMs, waitingMs };
    this.#accounts = new Accounts(shared, store);
    const isOpen = (): boolean => !closing.aborted;
    const sweepMs = Math.min(silentMs / 4, waitingMs / 4, MAX_SWEEP_MS);
    this.#polls = [
      new Poll(sweepMs, isOpen, () => this.#sweep(), ports.log),
      new Poll(TIDY_MS, isOpen, () => this.#applyLimits(), ports.log),
    ];
    for (const poll of this.#polls) poll.update();
  }

  as({ owner, role: given = {}, token }: User): UserView {
    const role: Role = {
      tools: given.tools ?? DEFAULT_ROLE.tools,
      hosts: given.hosts ?? DEFAULT_ROLE.hosts,
      level: given.level ?? DEFAULT_ROLE.level,
      machine: given.machine ?? DEFAULT_ROLE.machine,
      models: given.models ?? DEFAULT_ROLE.models,
    };
    const account = this.#accounts.of(checked(owner));
    const { memories, ports, rules, secrets } = account.agent;
    const hosts = new RoleHosts(this.#shared.hosts, role);
    async function admit({ json, targets = [] }: SendOptions): Promise<void> {
      if (json && !hasJsonMode(role)) throw new ProblemError({ code: 'role-lacks-machine' });
      await hosts.assertHas(targets);
    }
    return {
      conversations: account.conversations({ role, token }, admit),
      hosts,
      secrets,
      memories: () => memories.book(),
      standingRules: () => rules.list(workspaceOf(ports.folders())),
      revokeRule: (id) => rules.revoke(id),
    };
  }

  /** How many users this instance holds anything in memory for. */
  get users(): number {
    return this.#accounts.size;
  }

  /** How many turns run here and wait for no answer. One counts until its end is stored. */
  get working(): number {
    const sessions = this.#shared.sessions.list();
    return sessions.filter(({ journal }) => journal.progress.waiting.list().length === 0).length;
  }

  /** Rejects if the database does not answer. Those who ask together share one query. */
  async ping(): Promise<void> {
    await (this.#ping ??= this.#store.get('').finally(() => (this.#ping = undefined)));
  }

  /** For Belay's own `close`. */
  async close(): Promise<void> {
    await Promise.all(this.#polls.map((poll) => poll.end()));
    await this.#accounts.close();
  }

  #accountOf(owner: string): Account | undefined {
    return owner.startsWith(OWNER_PREFIX) ? this.#accounts.of(owner) : undefined;
  }

  async #sweep(): Promise<void> {
    const overview = this.#store.overview();
    this.#accounts.dropIdle();
    await sweep({
      sessions: this.#shared.sessions,
      overview,
      limits: this.#limits,
      actorOf: (owner) => this.#accountOf(owner)?.actor({ role: DEFAULT_ROLE }),
    });
    // Whoever still waits for a letter has taken the turn over well before.
    await overview.dropLettersOlderThan(Math.max(this.#limits.silentMs, 3 * this.#store.leaseMs));
  }

  async #applyLimits(): Promise<void> {
    for (const owner of await this.#store.overview().owners()) {
      if (this.#shared.closing.aborted) return;
      await this.#accountOf(owner)?.conversations({ role: DEFAULT_ROLE }).applyLimitsIfDue();
    }
  }
}
