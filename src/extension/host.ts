// Joins the engine to one VS Code window.
import * as vscode from 'vscode';
import { type Belay, createBelay } from '../belay.ts';
import { configSchema } from '../engine/config/schema.ts';
import { Approvals } from './approvals/approvals.ts';
import type { ProposalFiles } from './approvals/proposal-files.ts';
import { editorFiles } from './files/editor-files.ts';
import type { WindowMemory } from './memory.ts';
import { Panel } from './panel/panel.ts';
import { findRipgrep } from './ripgrep.ts';
import { Keys } from './setup/keys.ts';
import { forgetKey, setUp, type StepName } from './setup/wizard.ts';
import { Turns } from './turns.ts';

export interface HostParts {
  context: vscode.ExtensionContext;
  log: vscode.LogOutputChannel;
  memory: WindowMemory;
  proposals: ProposalFiles;
}

export interface Host {
  belay: Belay;
  panel: Panel;
  approvals: Approvals;
  /** True when a working connection was saved. */
  setUp(from: StepName): Promise<boolean>;
  forgetKey(): Promise<void>;
  close(): Promise<void>;
}

function folders(): string[] {
  const all = vscode.workspace.workspaceFolders ?? [];
  return all.filter(({ uri }) => uri.scheme === 'file').map(({ uri }) => uri.fsPath);
}

/** Only what the user has set: a setting's default must not hide a value in a config file. */
function settings(): Record<string, unknown> {
  const section = vscode.workspace.getConfiguration('belay');
  const given = Object.keys(configSchema.shape).map((key) => {
    const found = section.inspect(key);
    return [key, found?.workspaceValue ?? found?.globalValue];
  });
  return Object.fromEntries(given.filter(([, value]) => value !== undefined));
}

export async function startHost({ context, log, memory, proposals }: HostParts): Promise<Host> {
  const keys = new Keys(context.secrets);
  const belay = await createBelay({
    folders,
    log,
    settings,
    files: editorFiles,
    apiKey: (baseUrl) => keys.get(baseUrl),
    ripgrep: async () => findRipgrep(vscode.env.appRoot),
  });
  log.info(`Belay ${context.extension.packageJSON.version} keeps its data in ${belay.home}`);

  const turns = new Turns(belay.conversations, memory, log);
  const approvals = new Approvals({
    conversations: belay.conversations,
    turns,
    proposals,
    log,
    showCard: (conversation) => panel.reveal({ conversation }),
  });
  const panel: Panel = new Panel({ belay, turns, approvals, memory, log }, context.extensionUri);
  void turns.pickUp().then(() => approvals.closeStaleDiffs());

  return {
    belay,
    panel,
    approvals,
    setUp: (from) => setUp({ belay, keys }, from),
    forgetKey: () => forgetKey({ belay, keys }),
    async close() {
      vscode.Disposable.from(panel, approvals, turns).dispose();
      await belay.close();
    },
  };
}
