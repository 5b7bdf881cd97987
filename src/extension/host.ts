// Joins the engine to one VS Code window.
import * as vscode from 'vscode';
import type { Belay } from '../belay.ts';
import { Approvals } from './approvals/approvals.ts';
import type { ProposalFiles } from './approvals/proposal-files.ts';
import { Catalog } from './catalog/catalog.ts';
import { type TerminalLog, useTerminalLog } from './context/terminal-log.ts';
import { startEngine } from './engine.ts';
import { markdownOf } from './history/export.ts';
import { Servers } from './mcp/servers.ts';
import { MemoriesOnUse } from './memories/on-use.ts';
import type { MemoryView } from './memories/view.ts';
import type { WindowMemory } from './memory.ts';
import { recoverOutgoing } from './panel/outbox.ts';
import { Panels } from './panel/panels.ts';
import { AuditTrail } from './safety/audit.ts';
import { trustCheck } from './safety/project-trust.ts';
import { watchConfig } from './setup/config-watch.ts';
import { Keys } from './setup/keys.ts';
import { Status } from './status.ts';
import { Terminals } from './terminals/terminals.ts';
import { Turns } from './turns.ts';

export interface HostParts {
  context: vscode.ExtensionContext;
  channel: vscode.LogOutputChannel;
  memory: WindowMemory;
  proposals: ProposalFiles;
  memoryView: MemoryView;
  terminalLog: TerminalLog;
}

export interface Host {
  belay: Belay;
  storage: vscode.SecretStorage;
  keys: Keys;
  panels: Panels;
  status: Status;
  approvals: Approvals;
  terminals: Terminals;
  audit: AuditTrail;
  catalog: Catalog;
  memories: MemoriesOnUse;
  servers: Servers;
  /** Has the tree and the servers catch up with a change. */
  applyConfig(): void;
  markdownOf(conversation: string): Promise<string>;
  close(): Promise<void>;
}

export async function startHost(parts: HostParts): Promise<Host> {
  const { context, channel, memory, proposals, memoryView } = parts;
  useTerminalLog(parts.terminalLog);
  const storage = context.secrets;
  const keys = new Keys(storage);
  const belay = await startEngine(storage, keys, channel);
  const { log } = belay;
  // Also the keys of services that are not in use: a file or a command may show any of them.
  const keyWatch = await keys.watch((key) => belay.secrets.hold(key), log.error);
  log.info(`Belay ${context.extension.packageJSON.version} keeps its data in ${belay.home}`);
  await recoverOutgoing(memory, belay.conversations).catch(log.error);

  const isShown = (conversation: string): boolean => panels.showing(conversation).length > 0;
  const turns = new Turns(belay.conversations, memory, log, isShown);
  const approvals = new Approvals({
    conversations: belay.conversations,
    turns,
    proposals,
    log,
    showCard: (conversation) => panels.reveal(conversation),
    isInSight: (conversation) => panels.isInSight(conversation),
  });
  const servers = new Servers(belay);
  const panels: Panels = new Panels(
    { belay, turns, approvals, servers, memory, log },
    context.extensionUri,
  );
  const status = new Status({ conversations: belay.conversations, turns, approvals, panels });
  const catalog = new Catalog({
    belay,
    servers,
    async begin(message) {
      await panels.sidebar.reveal('new');
      await panels.sidebar.composer.submit(message);
    },
  });
  const memories = new MemoriesOnUse(
    { belay, proposals, state: context.workspaceState },
    memoryView,
  );
  const terminals = new Terminals(belay.background);
  const checkTrust = trustCheck(belay);
  catalog.onDidChange(checkTrust);
  function applyConfig(): void {
    catalog.refresh();
    belay.mcp.start();
  }
  const configWatch = watchConfig(belay.home, applyConfig);
  checkTrust();
  turns
    .pickUp()
    .then(() => approvals.closeStaleDiffs())
    .catch(log.error);

  return {
    belay,
    storage,
    keys,
    panels,
    status,
    approvals,
    terminals,
    audit: new AuditTrail(belay.conversations),
    catalog,
    memories,
    servers,
    applyConfig,
    markdownOf: (conversation) => markdownOf(belay.conversations, conversation),
    async close() {
      vscode.Disposable.from(
        status,
        panels,
        approvals,
        turns,
        servers,
        catalog,
        memories,
        keyWatch,
        configWatch,
      ).dispose();
      await belay.close();
      // Not before: to close a terminal counts as the user's Stop.
      terminals.dispose();
    },
  };
}
