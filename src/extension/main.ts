// Runs in every window, so it only registers things. The rest loads on first use.
import * as vscode from 'vscode';
import { sayError, setLanguage } from '../webview/text/language.ts';
import { registerQuickFix } from './actions/quick-fix.ts';
import { PROPOSAL_SCHEME, ProposalFiles } from './approvals/proposal-files.ts';
import { registerCatalog } from './catalog/view.ts';
import { listenToTerminals } from './context/terminal-log.ts';
import { parseVersion, VERSION_SCHEME } from './files/versions.ts';
import { conversationIn, TRANSCRIPT_SCHEME } from './history/transcript-uri.ts';
import type { Host } from './host.ts';
import { displayLanguage } from './language.ts';
import { DRAFT_SCHEME } from './memories/draft-scheme.ts';
import { MemoryView } from './memories/view.ts';
import { WindowMemory } from './memory.ts';
import { type Frame, loadFailurePage, Page } from './panel/page.ts';
import { TAB_TYPE } from './panel/tab-type.ts';
import { AUDIT_SCHEME } from './safety/audit-uri.ts';
import { openWalkthrough } from './setup/walkthrough.ts';
import { showError } from './show-error.ts';

const onUse = (): Promise<typeof import('./on-use.ts')> => import('./on-use.ts');

let host: Promise<Host> | undefined;

export function activate(context: vscode.ExtensionContext): void {
  setLanguage(displayLanguage());
  const channel = vscode.window.createOutputChannel('Belay', { log: true });
  const memory = new WindowMemory(context.workspaceState);
  const proposals = new ProposalFiles(context.globalStorageUri);
  const memoryView: MemoryView = new MemoryView(async () => (await start()).memories.tree());
  const terminalLog = listenToTerminals();
  const parts = { context, channel, memory, proposals, memoryView, terminalLog };

  function start(): Promise<Host> {
    host ??= onUse()
      .then(({ startHost }) => startHost(parts))
      .catch((error: Error) => {
        // The next use tries again.
        host = undefined;
        channel.error(error);
        throw error;
      });
    return host;
  }

  const commands: { command: string }[] = context.extension.packageJSON.contributes.commands;
  const withoutEngine: Record<string, () => unknown> = {
    'belay.showLog': () => channel.show(),
    'belay.getStarted': openWalkthrough,
    'belay.doctor': async () => (await onUse()).checkSetup(context.secrets),
    'belay.showTools': () => vscode.commands.executeCommand('belay.catalog.focus'),
    'belay.showMemory': () => vscode.commands.executeCommand('belay.memory.focus'),
  };

  async function run(command: string, given: unknown[]): Promise<unknown> {
    if (withoutEngine[command]) return withoutEngine[command]();
    const started = await start();
    return (await onUse()).runCommand(command, started, given);
  }

  /** The page and the engine load side by side. */
  async function fill<Kind extends Frame>(
    frame: Kind,
    attach: (host: Host, page: Page<Kind>) => void,
  ): Promise<void> {
    const page = new Page(frame, context.extensionUri);
    try {
      attach(await start(), page);
    } catch (error) {
      loadFailurePage(frame.webview, sayError(error));
    }
  }

  function resolveWebviewView(view: vscode.WebviewView): Promise<void> {
    return fill(view, ({ panels }, page) => panels.sidebar.attach(page));
  }

  function deserializeWebviewPanel(
    frame: vscode.WebviewPanel,
    state?: { key: string },
  ): Promise<void> {
    return fill(frame, ({ panels }, page) => panels.restore(page, state?.key));
  }

  async function provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const { conversation, attachment } = parseVersion(uri);
    return attachment
      ? (await start()).belay.conversations.attachment(conversation, attachment)
      : '';
  }

  context.subscriptions.push(
    channel,
    proposals,
    memoryView,
    terminalLog,
    vscode.window.registerWebviewViewProvider(
      'belay.panel',
      { resolveWebviewView },
      { webviewOptions: { retainContextWhenHidden: true } },
    ),
    vscode.window.registerWebviewPanelSerializer(TAB_TYPE, { deserializeWebviewPanel }),
    vscode.workspace.registerTextDocumentContentProvider(TRANSCRIPT_SCHEME, {
      provideTextDocumentContent: async (uri) => (await start()).markdownOf(conversationIn(uri)),
    }),
    ...[PROPOSAL_SCHEME, DRAFT_SCHEME].map((scheme) =>
      vscode.workspace.registerFileSystemProvider(scheme, proposals, { isCaseSensitive: true }),
    ),
    vscode.workspace.registerTextDocumentContentProvider(VERSION_SCHEME, {
      provideTextDocumentContent,
    }),
    vscode.workspace.registerTextDocumentContentProvider(AUDIT_SCHEME, {
      provideTextDocumentContent: async (uri) => (await start()).audit.textOf(uri),
    }),
    registerQuickFix(),
    registerCatalog(async () => (await start()).catalog),
    ...commands.map(({ command }) =>
      vscode.commands.registerCommand(command, (...given) => run(command, given).catch(showError)),
    ),
  );

  if (memory.get('openTurns').length > 0) start().catch(showError);
}

export async function deactivate(): Promise<void> {
  await (await host)?.close();
}
