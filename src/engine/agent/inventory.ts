// All that Belay has been taught, as the user sees and manages it.
import { join } from 'node:path';
import { type LoadedConfig, personalFileOf, trustFileOf } from '../config/load.ts';
import { lineIn, readJsoncFile } from '../config/jsonc-file.ts';
import type { Mistake } from '../config/mistake.ts';
import type { Watched } from '../context/guide.ts';
import type { SourceKind } from '../conversation/events.ts';
import type { Target } from '../conversation/hosts.ts';
import { toProblem } from '../conversation/messages.ts';
import { declare } from '../tools/arguments.ts';
import { declarationsOf } from '../tools/declarations.ts';
import { OWN_SOURCE, switchedOffBy } from '../tools/selectors.ts';
import type { ToolSource } from '../tools/source.ts';
import type { Tool } from '../tools/tool.ts';
import type { Agent } from './agent.ts';
import { ownTools } from './toolset.ts';

/** JSON schemas come to about this many bytes a token. */
const BYTES_PER_TOKEN = 4;

export interface ToolState {
  tool: Tool;
  /** The selector in `tools.disabled` that switches it off. */
  offBy?: string;
  /** About what its declaration costs. */
  tokens: number;
  /** Every request declares it. Any other costs its tokens only once the model has looked it up. */
  declared: boolean;
}

export interface SourceState extends Pick<
  ToolSource,
  'name' | 'line' | 'fault' | 'mistakes' | 'secrets'
> {
  kind: SourceKind | 'own';
  state: ToolSource['state'] | 'off';
  file?: string;
  tools: ToolState[];
}

/** `tools` takes a selector, `skills` an id and `server` the name of an MCP server. */
export type Switch = 'tools' | 'skills' | 'server';

/** Where a selector or a pattern switches something off. */
export interface Keeper {
  /** Absolute, or the name of the settings. */
  file: string;
  line?: number;
  /** `turn` can take it out. */
  isPersonal: boolean;
}

export class Inventory {
  readonly #agent: Agent;

  constructor(agent: Agent) {
    this.#agent = agent;
  }

  /** Called when a source's state or tools have changed. Returns the function that ends this. */
  onChange(listener: () => void): () => void {
    return this.#agent.catalog.onChange(listener);
  }

  /** What a conversation with these hosts would have. It starts and loads what is configured. */
  async sources(targets: Target[] = []): Promise<SourceState[]> {
    const config = this.#agent.config();
    const own = await ownTools(this.#agent, config, () => targets);
    const listed = [
      { kind: 'own', name: OWN_SOURCE, state: 'ready', tools: own } as const,
      ...(await this.#agent.catalog.list(config, new AbortController().signal)),
    ];
    const on = listed.flatMap(({ tools }) => tools).filter((tool) => !switchedOffBy(tool, config));
    const declared = new Map(declarationsOf(on).map((each) => [each.name, each]));
    const stateOf = (tool: Tool): ToolState => ({
      tool,
      offBy: switchedOffBy(tool, config),
      // The schemas of a large API are built only for the rows that are looked at.
      get tokens() {
        const declaration = declared.get(tool.name) ?? declare(tool);
        return Math.ceil(Buffer.byteLength(JSON.stringify(declaration)) / BYTES_PER_TOKEN);
      },
      declared: declared.has(tool.name),
    });
    return [
      ...listed.map((source) => ({ ...source, tools: source.tools.map(stateOf) })),
      ...config.disabledServers.map((each) => offSource('server', { ...each, file: each.source })),
      ...config.disabledApis.map((each) => offSource('api', each)),
      ...config.disabledRemoteAgents.map((each) => offSource('agent', each)),
    ];
  }

  /**
   * Of all the files that Belay reads. A config that cannot be used is the only one then. It loads
   * scripts and specs, and starts no MCP server.
   */
  async mistakes(): Promise<Mistake[]> {
    const { catalog, guide, secrets } = this.#agent;
    const config = this.#configOrMistake();
    if ('message' in config) return [config];
    const sources = await catalog.list(config, new AbortController().signal, false);
    // As with a host picked, which a skill for servers may count on.
    const own = [...this.#agent.tools, { name: 'ssh_execute', category: 'ssh' }];
    const tools = [...own, ...sources.flatMap((source) => source.tools)];
    const on = tools.filter((tool) => !switchedOffBy(tool, config));
    const all = [
      ...config.mistakes,
      ...serverMistakes(config),
      ...sources.flatMap(({ mistakes = [] }) => mistakes),
      ...(await guide.mistakes(config, areAllKnown(sources, config) ? on : undefined)),
    ];
    const distinct = new Map(
      all.map((each) => [[each.file, each.line, each.message].join(), each]),
    );
    return [...distinct.values()].map((each) => ({ ...each, message: secrets.mask(each.message) }));
  }

  /** Where a change can alter what is listed here, apart from the configs. */
  async watched(): Promise<{ files: string[]; folders: string[] }> {
    const { guide, home, ports } = this.#agent;
    const config = this.#agent.config();
    const { trees = [], single = [] } = Object.groupBy(guide.watched(config), kindOf);
    return {
      files: [
        ...single.map(({ folder, glob }) => join(folder, glob)),
        ...(await specFiles(config, ports.folders())),
        trustFileOf({ home, folders: ports.folders() }).path,
      ],
      folders: [
        ...trees.map(({ folder }) => folder),
        ...this.#ownFolders().map((folder) => join(folder, 'tools')),
      ],
    };
  }

  /** Asks for the `${secret:NAME}` values that an API lacks, or for all of them if it lacks none. */
  async askSecrets(api: string, signal = new AbortController().signal): Promise<void> {
    const { askSecrets } = await import('../sources/openapi/ask-secrets.ts');
    await askSecrets(api, this.#agent.config(), this.#agent.ports, signal);
    this.#agent.catalog.changed();
  }

  restart(kind: SourceKind, name: string): Promise<void> {
    this.#agent.cache.clear();
    return this.#agent.catalog.restart(kind, name);
  }

  /** For this user in this workspace. What another config switches off stays off, but for a server. */
  async turn(what: Switch, names: string | string[], isOn: boolean): Promise<void> {
    const { setDisabled, setInFile } = await import('../config/edit.ts');
    const path = this.#personalFile();
    if (what !== 'server') setDisabled(path, what, names, !isOn);
    else {
      for (const name of [names].flat()) setInFile(path, ['mcpServers', name, 'disabled'], !isOn);
    }
    this.#agent.catalog.changed();
  }

  /** `offBy` is that of a tool or a skill. */
  keeperOf(what: 'tools' | 'skills', offBy: string): Keeper {
    const personal = this.#personalFile();
    const shared = this.#ownFolders().map((folder) => join(folder, 'config.json'));
    for (const file of [...shared, personal]) {
      const read = readJsoncFile(file);
      const config = read?.value as Record<string, { disabled?: string[] }> | undefined;
      const index = config?.[what]?.disabled?.findIndex((each) => each.trim() === offBy) ?? -1;
      if (index < 0) continue;
      return { file, line: read?.lineOf([what, 'disabled', index]), isPersonal: file === personal };
    }
    return { file: 'Settings', isPersonal: false };
  }

  #personalFile(): string {
    const { home, ports } = this.#agent;
    return personalFileOf({ home, folders: ports.folders() });
  }

  /** The user's, and the project's `.belay`. */
  #ownFolders(): string[] {
    const { home, ports } = this.#agent;
    const [folder] = ports.folders();
    return folder ? [home, join(folder, '.belay')] : [home];
  }

  #configOrMistake(): LoadedConfig | Mistake {
    try {
      return this.#agent.config();
    } catch (error) {
      const { code, args } = toProblem(error);
      if (code !== 'bad-config') throw error;
      const message = String(args?.mistake);
      return { file: String(args?.source), line: lineIn(message), message };
    }
  }
}

function kindOf({ glob }: Watched): 'trees' | 'single' {
  return glob === '**' ? 'trees' : 'single';
}

async function specFiles({ apis }: LoadedConfig, folders: string[]): Promise<string[]> {
  if (apis.length === 0) return [];
  const { fillIn } = await import('../config/variables.ts');
  const { pathOf } = await import('../sources/openapi/load.ts');
  const sound = apis.filter(({ mistake }) => !mistake);
  return sound.flatMap((api) => pathOf(fillIn(api.entry, { folders }).filled, api) ?? []);
}

/** Until then, nobody can say that a skill needs a tool that is not there. */
function areAllKnown(sources: ToolSource[], { servers }: LoadedConfig): boolean {
  const started = sources.filter(({ kind }) => kind === 'server');
  return started.length >= servers.length && sources.every(({ state }) => state !== 'starting');
}

function serverMistakes({ servers }: LoadedConfig): Mistake[] {
  return servers.flatMap(({ source: file, line = 1, mistake: message }) =>
    message ? { file, line, message } : [],
  );
}

function offSource(
  kind: SourceKind,
  { name, file, line }: Pick<SourceState, 'name' | 'file' | 'line'>,
): SourceState {
  return { kind, name, state: 'off', file, line, tools: [] };
}
