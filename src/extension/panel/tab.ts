import * as vscode from 'vscode';
import { clip } from '../../webview/text/format.ts';
import { allTabs } from '../files/documents.ts';
import { Page } from './page.ts';
import { Panel } from './panel.ts';
import type { AllPanels, PanelParts } from './parts.ts';
import { TAB_TYPE } from './tab-type.ts';

const TITLE_CHARACTERS = 32;

export function tabTitle(title: string | undefined): string {
  return title ? clip(title, TITLE_CHARACTERS) : vscode.l10n.t('New Conversation');
}

export type TabPage = Page<vscode.WebviewPanel>;

export function newTabPage(title: string, extensionUri: vscode.Uri): TabPage {
  const frame = vscode.window.createWebviewPanel(TAB_TYPE, title, vscode.ViewColumn.Active, {
    retainContextWhenHidden: true,
  });
  return new Page(frame, extensionUri);
}

/** Also those that a reload has restored, which have no frame until the user looks at them. */
export function editorTabsTitled(title: string): vscode.Tab[] {
  return allTabs().filter(
    ({ input, label }) =>
      input instanceof vscode.TabInputWebview &&
      input.viewType.endsWith(TAB_TYPE) &&
      label === title,
  );
}

/** A panel in an editor tab, with a memory of its own. */
export class Tab {
  readonly panel: Panel;
  readonly frame: vscode.WebviewPanel;
  readonly #parts: PanelParts;

  constructor(parts: PanelParts, all: AllPanels, key: string, page: TabPage) {
    this.#parts = { ...parts, memory: parts.memory.ofTab(key) };
    this.panel = new Panel(this.#parts, all, key);
    this.frame = page.frame;
    this.panel.attach(page);
  }

  async currentTitle(): Promise<string> {
    return tabTitle((await this.#parts.belay.conversations.get(this.panel.conversation.id))?.title);
  }

  /** Its turn goes on, and a draft is kept for the next tab with this conversation. */
  onClosed(): void {
    const { memory, turns } = this.#parts;
    this.panel.dispose();
    if (!memory.hasDraft()) memory.forgetPanel();
    turns.leave(this.panel.conversation.id);
  }
}
