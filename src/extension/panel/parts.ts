import type { Belay } from '../../belay.ts';
import type { Log } from '../../engine/ports.ts';
import type { MessageOf, ToPanel } from '../../webview/protocol.ts';
import type { Approvals } from '../approvals/approvals.ts';
import type { Servers } from '../mcp/servers.ts';
import type { WindowMemory } from '../memory.ts';
import type { Turns } from '../turns.ts';

export interface PanelParts {
  belay: Belay;
  turns: Turns;
  approvals: Approvals;
  servers: Servers;
  memory: WindowMemory;
  log: Log;
}

/** What one panel asks of all the panels of its window. */
export interface AllPanels {
  openTab(conversation: string): Promise<void>;
  /** Has every list and tab title catch up with the store. */
  refresh(): void;
  /** Takes conversations that have been deleted out of every panel. */
  drop(conversations: string[]): Promise<void>;
  /** One of them has gone from the first conversation to the second. */
  switched(from: string, to: string): void;
}

/** What both halves of a panel do with its page. */
export interface Surface {
  post(message: MessageOf<ToPanel>): void;
  /** The same, and resolves once the window has taken it, or cannot. */
  deliver(message: MessageOf<ToPanel>): Promise<void>;
  /** Logs a fault outside any turn, and shows it. */
  report(error: unknown): void;
  /** Brings up the page, with the focus in the composer. */
  reveal(): Promise<void>;
}
