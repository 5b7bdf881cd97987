// Tools that come from outside Belay, as those of MCP servers do.
import type { LoadedConfig } from '../config/load.ts';
import type { Tool } from './tool.ts';

export interface ToolSource {
  name: string;
  state: 'starting' | 'ready' | 'down';
  /** Why it is down. */
  fault?: string;
  tools: Tool[];
}

export interface Mention {
  label: string;
  text: string;
}

export interface ToolSources {
  /**
   * The sources of `config` as they are now. It is called before every round, and waits only for
   * one that has just started and whose tools are not yet known.
   */
  list(config: LoadedConfig, signal: AbortSignal): Promise<ToolSource[]>;
  /** The resources and prompts that a message names. Rejects if one of them cannot be had. */
  expand(message: string, signal: AbortSignal): Promise<Mention[]>;
}
