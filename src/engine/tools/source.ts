// Tools that come from outside Belay's own code.
import type { LoadedConfig } from '../config/load.ts';
import type { Mistake } from '../config/mistake.ts';
import type { SourceKind } from '../conversation/events.ts';
import type { Ports } from '../ports.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import type { Tool } from './tool.ts';

export interface ToolSource {
  kind: SourceKind;
  name: string;
  state: 'starting' | 'ready' | 'down';
  /** The file or the settings that it stands in. */
  file: string;
  line?: number;
  /** Why it is down. */
  fault?: string;
  /** No turn starts without it. */
  required?: boolean;
  /** The `${secret:NAME}` values that an API's entry uses. `Inventory.askSecrets` gets them. */
  secrets?: { name: string; isSet: boolean }[];
  /** The files that a script loads. A change to one of them runs as soon as it is saved. */
  code?: ReadonlySet<string>;
  mistakes?: Mistake[];
  tools: Tool[];
}

/** All the sources of one kind. */
export interface ToolSources {
  /**
   * The sources of `config` as they are now. It is called before every round, and waits only for
   * one that has just started and whose tools are not yet known. Without `startsServers`, MCP
   * servers are listed as they are, and not at all before something else has started them.
   */
  list(config: LoadedConfig, signal: AbortSignal, startsServers?: boolean): Promise<ToolSource[]>;
  /** Resolves once it is ready or down. */
  restart(name: string): Promise<unknown>;
  close(): Promise<void>;
}

/** What sources need of the rest of Belay. */
export interface SourceParts {
  home: string;
  ports: Ports;
  secrets: Secrets;
  /** Those of Belay's own tools, and of a program that embeds it. No source's tool gets one. */
  reservedNames: string[];
  /** What a program that Belay starts inherits. */
  environment(config: LoadedConfig): Promise<NodeJS.ProcessEnv>;
  /** A source's state or tools have changed. */
  changed(): void;
}
