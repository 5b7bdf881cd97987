// Keeps the running servers in step with the config.
import type { LoadedConfig } from '../../engine/config/load.ts';
import { workspaceOf } from '../../engine/ports.ts';
import type { ToolSource } from '../../engine/tools/source.ts';
import type { Tool } from '../../engine/tools/tool.ts';
import { nameTools } from './names.ts';
import type { Parts } from './parts.ts';
import { Server } from './server.ts';
import { toolOf } from './tool.ts';

export class Pool {
  readonly #parts: Parts;
  readonly #changed: () => void;
  readonly #seen = new WeakSet<LoadedConfig>();
  readonly #closing = new Set<Promise<void>>();
  #config?: LoadedConfig;
  /** Made anew after a change. */
  #tools?: Promise<Map<Server, Tool[]>>;
  servers: Server[] = [];

  constructor(parts: Parts, changed: () => void) {
    this.#parts = parts;
    this.#changed = () => {
      this.#tools = undefined;
      changed();
    };
  }

  apply(config: LoadedConfig, only?: string): void {
    // A long turn keeps giving the config that it began with, which must not undo a newer one.
    if (!this.#seen.has(config)) this.#adopt(config);
    this.#seen.add(config);
    for (const server of this.servers) {
      if (only === undefined || server.name === only) server.wake();
    }
  }

  async list(signal: AbortSignal): Promise<ToolSource[]> {
    await Promise.all(this.servers.map((server) => server.awaitFirstStart(signal)));
    const states = this.servers.map((server) => ({ server, ...server.status() }));
    const tools = await this.#currentTools();
    return states.map(({ server, name, state, fault }) => {
      const { source: file, line, mistake } = server.config;
      const mistakes = mistake ? [{ file, line: line ?? 1, message: mistake }] : [];
      const listed = tools.get(server) ?? [];
      return { kind: 'server', name, state, file, line, fault, mistakes, tools: listed };
    });
  }

  async close(): Promise<void> {
    await Promise.all([...this.#closing, ...this.servers.map((server) => server.close())]);
  }

  #adopt(config: LoadedConfig): void {
    const before = this.servers;
    this.#config = config;
    this.servers = config.servers.map((wanted) => {
      const server = before.find(({ name }) => name === wanted.name);
      server?.update(wanted, config);
      return server ?? new Server(wanted, config, this.#parts, this.#changed);
    });
    const gone = before.filter((server) => !this.servers.includes(server));
    for (const server of gone) {
      const closing = server.close().finally(() => this.#closing.delete(closing));
      this.#closing.add(closing);
    }
    if (gone.length > 0) this.#changed();
  }

  /** A failure is not kept, since its cause may pass, as when the store is busy. */
  #currentTools(): Promise<Map<Server, Tool[]>> {
    return (this.#tools ??= this.#makeTools().catch((error: unknown) => {
      this.#tools = undefined;
      throw error;
    }));
  }

  async #makeTools(): Promise<Map<Server, Tool[]>> {
    const { home, ports, standingRules, reservedNames } = this.#parts;
    const { servers } = this;
    const listed = servers.flatMap((server) => server.tools().map((tool) => ({ server, tool })));
    const names = nameTools(
      listed.map(({ server, tool }) => [server.name, tool.name]),
      {
        home,
        reservedNames,
        workspace: workspaceOf(ports.folders()),
        servers: servers.map(({ name }) => name),
        allowed: [...(this.#config?.permissions.allow ?? []), ...(await standingRules())],
      },
    );
    const tools = new Map(servers.map((server) => [server, [] as Tool[]]));
    for (const [index, { server, tool }] of listed.entries()) {
      tools.get(server)?.push(toolOf(server, tool, names[index] as string));
    }
    return tools;
  }
}
