import { Conversations } from './engine/agent/conversations.ts';
import { runLoop } from './engine/agent/loop.ts';
import { belayHome, type ConfigSources, loadConfig } from './engine/config/load.ts';
import type { Config } from './engine/config/schema.ts';
import { Models } from './engine/models/models.ts';
import type { Ports } from './engine/ports.ts';
import { diskFiles } from './engine/sources/files/disk.ts';
import { builtInTools } from './engine/tools/catalog.ts';
import type { Tool } from './engine/tools/tool.ts';
import { Store } from './engine/store/store.ts';

export interface BelayOptions
  extends Pick<Ports, 'folders' | 'log'>, Partial<Omit<Ports, 'folders' | 'log'>> {
  /** Where config and conversations are kept. Default: `BELAY_HOME`, else `~/.belay`. */
  home?: string;
  /** The host's own settings, read anew for each turn. */
  settings?: ConfigSources['settings'];
  /** Replaces the built-in tools. */
  tools?: Tool[];
}

export interface Belay {
  readonly home: string;
  readonly conversations: Conversations;
  readonly models: Models;
  /** Throws a `ProblemError` that names the file and line of a mistake. */
  config(): Config;
  /** Ends running commands and frees the leases. Waiting approvals stay in the log. */
  close(): Promise<void>;
}

export async function createBelay(options: BelayOptions): Promise<Belay> {
  const { home = belayHome(), settings, tools = builtInTools, ...given } = options;
  const ports: Ports = {
    files: diskFiles,
    apiKey: async () => undefined,
    ripgrep: async () => 'rg',
    ...given,
  };
  const config = (): Config =>
    loadConfig({ home, folders: ports.folders(), settings, log: ports.log });
  const store = await Store.open(home);
  const models = new Models(ports);
  const agent = { config, models, ports, tools };
  const conversations = new Conversations({
    home,
    store,
    ports,
    runTurn: (turn) => runLoop(agent, turn),
  });
  const close = async (): Promise<void> => {
    await conversations.close();
    await store.close();
  };
  return { home, conversations, models, config, close };
}
