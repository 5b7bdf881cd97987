import { type AgentLimits, AgentPool } from './engine/acp/pool.ts';
import { Account, type Shared } from './engine/agent/account.ts';
import { commandJudge, machineOf } from './engine/agent/agent.ts';
import type { Conversations } from './engine/agent/conversations.ts';
import { Inventory } from './engine/agent/inventory.ts';
import { maskingLog } from './engine/agent/masking.ts';
import { Sessions } from './engine/agent/sessions.ts';
import {
  belayHome,
  type ConfigSources,
  loadConfig,
  type LoadedConfig,
  trustFileOf,
} from './engine/config/load.ts';
import type { TrustFile } from './engine/config/trust.ts';
import { Guide } from './engine/context/guide.ts';
import type { Ruling } from './engine/conversation/events.ts';
import { defaultPorts } from './engine/default-ports.ts';
import type { Memories } from './engine/memory/memories.ts';
import type { Mentions } from './engine/mentions/mentions.ts';
import { Models } from './engine/models/models.ts';
import { type Log, type Ports, workspaceOf } from './engine/ports.ts';
import { Secrets } from './engine/safety/secrets/secrets.ts';
import type { BackgroundCommands } from './engine/sources/shell/background/commands.ts';
import { Hosts } from './engine/sources/ssh/hosts.ts';
import type { StoreOptions } from './engine/store/database.ts';
import type { StandingRule } from './engine/store/standing-rules.ts';
import { Store } from './engine/store/store.ts';
import type { TurnLimits } from './engine/team/sweep.ts';
import type { Team } from './engine/team/team.ts';
import { builtInTools, RESERVED_NAMES } from './engine/tools/built-in.ts';
import { Catalog } from './engine/tools/catalog.ts';
import { ResultCache } from './engine/tools/result-cache.ts';
import type { Tool } from './engine/tools/tool.ts';
import { UndoOnUse } from './engine/undo/on-use.ts';
import type { UndoPreview, UndoReport, UndoSpan } from './engine/undo/types.ts';
import { Mcp } from './mcp/client/mcp.ts';

// From here, these stay in the engine's one chunk, though several hosts share them.
export { runTurn } from './engine/agent/one-turn.ts';
export { wholePatch } from './engine/agent/whole-change.ts';
export { proposalText } from './engine/conversation/proposal-text.ts';

export interface BelayOptions
  extends
    Pick<Ports, 'folders' | 'log'>,
    Partial<Omit<Ports, 'folders' | 'log'>>,
    Pick<
      ConfigSources,
      | 'settings'
      | 'workspaceSettings'
      | 'flags'
      | 'flagsName'
      | 'trustProject'
      | 'standsAlone'
      | 'secretVariables'
    > {
  /** Where config and conversations are kept. Default: `BELAY_HOME`, else `~/.belay`. */
  home?: string;
  /** Default: SQLite in `home`. */
  store?: StoreOptions;
  /** Replaces the built-in tools. */
  tools?: Tool[];
  /** How long a question waits for an MCP server's program to start. Default: 5 s. */
  programWaitMs?: number;
  /** For outside agents, such as how long one may be idle or silent. */
  agentLimits?: Partial<AgentLimits>;
}

export interface Belay {
  readonly home: string;
  readonly conversations: Conversations;
  readonly background: Pick<BackgroundCommands, 'list' | 'onChange'>;
  readonly hosts: Hosts;
  readonly mcp: Mcp;
  readonly guide: Guide;
  readonly inventory: Inventory;
  readonly memories: Pick<Memories, 'book' | 'prepare' | 'onChange' | 'idle'>;
  readonly models: Models;
  readonly secrets: Secrets;
  /** The host's log, with secrets masked on the way. */
  readonly log: Log;
  /** Read anew each time. Throws a `ProblemError` that names the file and line of a mistake. */
  config(): LoadedConfig;
  /** Where the user's trust in this workspace's settings is kept. */
  trust(): TrustFile;
  /** What the user chose to always allow in this workspace. */
  standingRules(): Promise<StandingRule[]>;
  revokeRule(id: string): Promise<boolean>;
  /** Completes and attaches what `@` names. */
  mentions(): Promise<Mentions>;
  /** Takes back changes to files. Throws the problem `busy` while a turn runs or waits. */
  undo(conversation: string, span: UndoSpan, signal?: AbortSignal): Promise<UndoReport>;
  /** What `undo` would try to take back, and which calls it would not. */
  previewUndo(conversation: string, span: UndoSpan): Promise<UndoPreview>;
  commandJudge(): Promise<(command: string) => Promise<Ruling>>;
  /** Opens the engine to many users. The first call sets the limits, and starts the sweep. */
  team(limits?: Partial<TurnLimits>): Promise<Omit<Team, 'close'>>;
  /** Ends running commands and frees the leases. Waiting approvals stay in the log. */
  close(): Promise<void>;
}

export async function createBelay(options: BelayOptions): Promise<Belay> {
  const { home = belayHome(), tools = builtInTools, folders } = options;
  const store = await Store.open(home, options.store);
  const secrets = new Secrets(await store.salt());
  const log = maskingLog(options.log, secrets);
  const ports: Ports = { ...defaultPorts(), ...options, log };
  function config(): LoadedConfig {
    const loaded = loadConfig({ ...options, home, folders: folders(), log });
    for (const value of loaded.secretValues) secrets.hold(value);
    return loaded;
  }
  const standingRules = (): Promise<StandingRule[]> => store.rules.list(workspaceOf(folders()));
  const models = new Models(ports);
  const hosts = new Hosts({ config, signIn: ports.signIn, secrets, log });
  const environment = async (loaded: LoadedConfig): Promise<NodeJS.ProcessEnv> =>
    (await machineOf(agent, loaded)).environment;
  const reservedNames = [...RESERVED_NAMES, ...tools.map(({ name }) => name)];
  const common = { home, ports, secrets, environment, reservedNames };
  const mcp = new Mcp({
    ...common,
    config,
    programWaitMs: options.programWaitMs,
    // Without the real store, any tool's name may be one that a rule allows, and so keeps its owner.
    standingRules: async () =>
      store.isScratch ? ['**'] : (await standingRules()).map(({ pattern }) => pattern),
  });
  const outside = new AgentPool((loaded) => mcp.handOver(loaded), options.agentLimits);
  const catalog = new Catalog(common, mcp);
  const cache = new ResultCache();
  mcp.onChange(catalog.changed);
  catalog.onChange(() => cache.clear());
  const guide = new Guide({ ...common, standsAlone: options.standsAlone });
  const sessions = new Sessions(store.overview(), log);
  const closing = new AbortController();
  const shared: Shared = {
    cache,
    catalog,
    closing: closing.signal,
    config,
    expand: (...args) => mcp.expand(...args),
    guide,
    home,
    hosts,
    models,
    outside,
    ports,
    secrets,
    sessions,
    tools,
  };
  const account = new Account(shared, store);
  const { agent } = account;
  const { background, memories } = agent;
  const conversations = account.conversations({});
  const undo = new UndoOnUse({ ...agent, store, closing: closing.signal });
  let mentions: Promise<Mentions> | undefined;
  let team: Promise<Team> | undefined;
  return {
    home,
    conversations,
    background,
    hosts,
    mcp,
    guide,
    memories,
    models,
    secrets,
    log,
    config,
    trust: () => trustFileOf({ home, folders: folders() }),
    standingRules,
    revokeRule: (id) => store.rules.revoke(id),
    inventory: new Inventory(agent),
    mentions: () =>
      (mentions ??= import('./engine/mentions/mentions.ts').then(
        ({ Mentions }) => new Mentions(agent, closing.signal),
      )),
    undo: (id, ...rest) => undo.run(id, ...rest).finally(() => memories.afterUndo(id)),
    previewUndo: (...args) => undo.preview(...args),
    commandJudge: () => commandJudge(agent),
    team: (limits = {}) =>
      (team ??= import('./engine/team/team.ts').then(
        ({ Team }) => new Team(shared, store, limits),
      )),
    async close() {
      closing.abort();
      await undo.idle();
      await Promise.all([conversations.close(), sessions.close()]);
      await (await team)?.close();
      await Promise.all([account.close(), hosts.close(), catalog.close(), outside.close()]);
      await store.close();
    },
  };
}
