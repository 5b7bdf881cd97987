import type { HandedServers } from '../../engine/acp/pool.ts';
import type { LoadedConfig } from '../../engine/config/load.ts';
import type { ServerEntry } from '../../engine/config/server-schema.ts';
import { errorText, ProblemError } from '../../engine/conversation/messages.ts';
import type { Mention } from '../../engine/conversation/user-message.ts';
import type { ToolSource, ToolSources } from '../../engine/tools/source.ts';
import type { Offer, Parts, ServerState } from './parts.ts';
import type { Pool } from './pool.ts';
import type { Server } from './server.ts';

/** The MCP client. Until a server is configured, it loads nothing more. */
export class Mcp implements ToolSources {
  readonly #parts: Parts;
  readonly #listeners = new Set<() => void>();
  #pool?: Pool;
  #closed = false;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  async list(config: LoadedConfig, signal: AbortSignal, starts = true): Promise<ToolSource[]> {
    return (starts ? await this.#apply(config) : this.#pool)?.list(signal) ?? [];
  }

  async expand(
    message: string,
    signal: AbortSignal,
    isOpen = (_server: string) => true,
  ): Promise<Mention[]> {
    const mayMention = /^\s*\/|@/.test(message) && message.includes(':');
    const pool = mayMention && (await this.#apply());
    if (!pool) return [];
    const { expand } = await import('./mentions.ts');
    const servers = pool.servers.filter(({ name }) => isOpen(name));
    return expand(message, servers, signal).catch((error) => {
      signal.throwIfAborted();
      const detail = this.#parts.secrets.mask(errorText(error));
      throw new ProblemError({ code: 'bad-mention', detail });
    });
  }

  /** For an outside agent, which starts or calls them itself. */
  async handOver(config: LoadedConfig): Promise<HandedServers> {
    return (await import('./hand-over.ts')).handOver(config, this.#parts);
  }

  /** Applies the config now, and waits for no server. */
  start(): void {
    this.#apply().catch(this.#parts.ports.log.error);
  }

  states(): ServerState[] {
    return this.#pool?.servers.map((server) => server.status()) ?? [];
  }

  /** Called when a state or a list has changed. Returns the function that ends this. */
  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** What a server last wrote to its standard error, masked. */
  stderr(name: string): string {
    return this.#pool?.servers.find((server) => server.name === name)?.stderr() ?? '';
  }

  /** Resolves once it is ready or down. */
  async restart(name: string): Promise<ServerState> {
    const server = await this.#server(name);
    await server.restart();
    return server.status();
  }

  /**
   * Asks for the values that a server needs, opens the browser if it has to, and starts it anew.
   */
  async signIn(name: string, signal = new AbortController().signal): Promise<ServerState> {
    const server = await this.#server(name);
    const { signIn } = await import('./sign-in.ts');
    await signIn(server, this.#parts, signal);
    return server.status();
  }

  /** Of the servers that are ready. */
  async resources(): Promise<Offer[]> {
    return (await import('./mentions.ts')).resourcesOf(this.#pool?.servers ?? []);
  }

  async prompts(): Promise<Offer[]> {
    return (await import('./mentions.ts')).promptsOf(this.#pool?.servers ?? []);
  }

  /** Writes it to the user's config, starts it, and returns the path of that file. */
  async addServer(name: string, entry: ServerEntry): Promise<string> {
    const { addServer } = await import('../../engine/config/edit.ts');
    const path = addServer(this.#parts.home, name, entry);
    await this.#apply();
    return path;
  }

  /** Keeps the value of `${secret:NAME}`, and restarts the servers that use it. */
  async setSecret(name: string, value: string | undefined): Promise<void> {
    const { secretKey } = await import('../../engine/config/variables.ts');
    await this.#parts.ports.vault.set(secretKey(name), value);
    for (const server of this.#pool?.servers ?? []) {
      if (server.storedValues().some(({ key }) => key === secretKey(name))) void server.restart();
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#pool?.close();
  }

  /** `only` keeps the other servers from being started. */
  async #apply(config = this.#parts.config(), only?: string): Promise<Pool | undefined> {
    if (!this.#pool && config.servers.length > 0) {
      const { Pool } = await import('./pool.ts');
      this.#pool ??= new Pool(this.#parts, () => this.#listeners.forEach((listener) => listener()));
    }
    if (this.#closed) return undefined;
    this.#pool?.apply(config, only);
    return this.#pool;
  }

  async #server(name: string): Promise<Server> {
    const config = this.#parts.config();
    const server = (await this.#apply(config, name))?.servers.find((each) => each.name === name);
    if (server) return server;
    const isUntrusted = config.trust.waiting.some(({ key }) => key === `mcpServers.${name}`);
    throw new Error(
      isUntrusted
        ? `The MCP server "${name}" is this project's, which is not trusted yet.`
        : `There is no MCP server named "${name}".`,
    );
  }
}
