// All the outside sources of tools. The code for a kind of source loads when there is one.
import type { LoadedConfig } from '../config/load.ts';
import type { SourceKind } from '../conversation/events.ts';
import { formSources } from '../sources/forms/form-tools.ts';
import type { SourceParts, ToolSource, ToolSources } from './source.ts';

export class Catalog {
  readonly #parts: SourceParts;
  readonly #servers: ToolSources;
  readonly #listeners = new Set<() => void>();
  #apis?: Promise<ToolSources>;
  #agents?: Promise<ToolSources>;
  #scripts?: Promise<ToolSources>;
  readonly #seen = new WeakSet<LoadedConfig>();
  #newest?: LoadedConfig;
  #closed = false;

  constructor(parts: Omit<SourceParts, 'changed'>, servers: ToolSources) {
    this.#parts = { ...parts, changed: this.changed };
    this.#servers = servers;
  }

  readonly changed = (): void => this.#listeners.forEach((listener) => listener());

  /** Called when a source's state or tools have changed. Returns the function that ends this. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async list(
    given: LoadedConfig,
    signal: AbortSignal,
    startsServers = true,
  ): Promise<ToolSource[]> {
    if (this.#closed) return [];
    const config = this.#newestOf(given);
    if (config.apis.length > 0) {
      this.#apis ??= import('../sources/openapi/apis.ts').then(({ Apis }) => new Apis(this.#parts));
    }
    if (config.remoteAgents.length > 0) {
      this.#agents ??= import('../sources/a2a/remote-agents.ts').then(
        ({ RemoteAgents }) => new RemoteAgents(this.#parts),
      );
    }
    if (config.scripts.length > 0) {
      this.#scripts ??= import('../sources/scripts/scripts.ts').then(
        ({ Scripts }) => new Scripts(this.#parts),
      );
    }
    const kinds = [this.#servers, this.#apis, this.#scripts, this.#agents];
    const listed = await Promise.all(
      kinds.map(async (kind) => (await kind)?.list(config, signal, startsServers) ?? []),
    );
    const sources = [...listed.flat(), ...formSources(config.formTools)];
    return withDistinctNames(sources, this.#parts.reservedNames);
  }

  async restart(kind: SourceKind, name: string): Promise<void> {
    const kinds = {
      server: this.#servers,
      api: this.#apis,
      script: this.#scripts,
      agent: this.#agents,
      form: undefined,
    };
    await (await kinds[kind])?.restart(name);
  }

  async close(): Promise<void> {
    this.#closed = true;
    const kinds = [this.#servers, this.#apis, this.#scripts, this.#agents];
    await Promise.all(kinds.map(async (kind) => (await kind)?.close()));
  }

  /** A long turn keeps giving the config that it began with, which must not undo a newer one. */
  #newestOf(config: LoadedConfig): LoadedConfig {
    if (!this.#seen.has(config)) this.#newest = config;
    this.#seen.add(config);
    return this.#newest ?? config;
  }
}

/** A name stays with the first source that has it. The others hear of that as a mistake. */
function withDistinctNames(sources: ToolSource[], reserved: string[]): ToolSource[] {
  const owners = new Map(reserved.map((name) => [name, 'Belay']));
  return sources.map((source) => {
    const { file, line = 1, mistakes = [] } = source;
    const { taken = [], free = [] } = Object.groupBy(source.tools, ({ name }) =>
      owners.has(name) ? 'taken' : 'free',
    );
    for (const { name } of free) owners.set(name, source.name);
    if (taken.length === 0) return source;
    const clashes = taken.map(({ name }) => ({
      file,
      line,
      message: `The tool ${name} is left out, since ${owners.get(name)} has one of that name.`,
    }));
    return { ...source, tools: free, mistakes: [...mistakes, ...clashes] };
  });
}
