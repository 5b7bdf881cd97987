import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { Panel } from './panel.ts';
import type { AllPanels, PanelParts } from './parts.ts';
import { editorTabsTitled, newTabPage, Tab, type TabPage, tabTitle } from './tab.ts';

/** The panels of one window: the sidebar's, and those in editor tabs. */
export class Panels implements AllPanels, vscode.Disposable {
  readonly sidebar: Panel;
  readonly #parts: PanelParts;
  readonly #extensionUri: vscode.Uri;
  readonly #tabs = new Map<string, Tab>();
  readonly #listener: vscode.Disposable;

  constructor(parts: PanelParts, extensionUri: vscode.Uri) {
    this.#parts = parts;
    this.#extensionUri = extensionUri;
    this.sidebar = new Panel(parts, this);
    this.#listener = parts.turns.onDidChangeOpen(() => this.refresh());
  }

  /** The one that a command is for: the last used of those in sight, or else the sidebar's. */
  get active(): Panel {
    return this.#byUse().find((panel) => panel.visible) ?? this.sidebar;
  }

  showing(conversation: string): Panel[] {
    return this.#byUse().filter((panel) => panel.conversation.id === conversation);
  }

  isInSight(conversation: string): boolean {
    return this.showing(conversation).some(({ visible }) => visible);
  }

  /** Brings it up where it already is, or else in the sidebar. */
  reveal(conversation: string): Promise<void> {
    const panels = this.showing(conversation);
    const panel = panels.find((each) => each.visible) ?? panels[0] ?? this.sidebar;
    return panel.reveal({ conversation });
  }

  /** Moves the sidebar's conversation to a tab, with its draft, and leaves a new one there. */
  async moveToTab(): Promise<void> {
    const { memory } = this.#parts;
    const { conversation, composer } = this.sidebar;
    const { id } = conversation;
    if (memory.tabsWith(id).length > 0) return this.openTab(id);
    const key = randomUUID();
    memory.set('shown', id);
    memory.moveTo(memory.ofTab(key));
    await conversation.show();
    composer.fill();
    await this.openTab(id);
  }

  async openTab(conversation: string): Promise<void> {
    const title = tabTitle((await this.#parts.belay.conversations.get(conversation))?.title);
    const keys = this.#parts.memory.tabsWith(conversation);
    const open = keys.map((key) => this.#tabs.get(key)).find(Boolean);
    if (open) return open.panel.reveal();

    const asleep = keys[0] ? this.#asleep(title) : [];
    const { panel } = this.#add(keys[0] ?? randomUUID(), newTabPage(title, this.#extensionUri));
    await panel.conversation.show(conversation);
    await vscode.window.tabGroups.close(asleep, true);
    await panel.reveal();
  }

  /** Fills a tab that VS Code has brought back after a reload. */
  restore(page: TabPage, key: string | undefined): void {
    const successor = key && this.#tabs.get(key);
    if (key && !successor && this.#parts.memory.ofTab(key).get('shown')) {
      this.#add(key, page);
    } else {
      page.frame.dispose();
      if (successor) successor.frame.reveal();
    }
  }

  refresh(): void {
    for (const panel of this.#byUse()) this.#inBackground(panel.history.refresh());
    for (const key of this.#tabs.keys()) this.#inBackground(this.#retitle(key));
  }

  async drop(conversations: string[]): Promise<void> {
    const { memory, turns } = this.#parts;
    for (const id of conversations) {
      turns.forget(id);
      for (const key of memory.tabsWith(id)) {
        this.#tabs.get(key)?.frame.dispose();
        memory.ofTab(key).forgetPanel();
      }
      if (this.sidebar.conversation.id === id) await this.sidebar.conversation.show();
    }
    this.refresh();
  }

  switched(from: string, to: string): void {
    this.refresh();
    if (from !== to) this.#inBackground(this.#followVersion(from, to));
  }

  /** Frames stay, for the window that follows a reload. */
  dispose(): void {
    this.#listener.dispose();
    for (const panel of this.#byUse()) panel.dispose();
    this.#tabs.clear();
  }

  #byUse(): Panel[] {
    const tabs = [...this.#tabs.values()].map(({ panel }) => panel);
    return [this.sidebar, ...tabs].sort((a, b) => b.usedAt - a.usedAt);
  }

  #add(key: string, page: TabPage): Tab {
    const tab = new Tab(this.#parts, this, key, page);
    this.#tabs.set(key, tab);
    tab.frame.iconPath = vscode.Uri.joinPath(this.#extensionUri, 'media', 'tab.svg');
    tab.frame.onDidDispose(() => {
      if (!this.#tabs.delete(key)) return;
      tab.onClosed();
      this.#inBackground(this.#rescueDraft(key, tab.panel.conversation.id));
    });
    return tab;
  }

  /** History does not list a conversation without a message, so its draft goes to the sidebar. */
  async #rescueDraft(key: string, conversation: string): Promise<void> {
    if (await this.#parts.belay.conversations.get(conversation)) return;
    const memory = this.#parts.memory.ofTab(key);
    const { composer } = this.sidebar;
    const mode = memory.get('mode') === 'plan' ? 'plan' : undefined;
    if (memory.hasDraft()) {
      composer.restore({ text: memory.get('draft'), mode });
      composer.chips.add(memory.get('chips'));
    }
    memory.forgetPanel();
  }

  /**
   * A restored tab cannot be revealed before it has a frame. If its title tells which it is, a
   * new one takes its place.
   */
  #asleep(title: string): vscode.Tab[] {
    const titled = editorTabsTitled(title);
    const isAwake = [...this.#tabs.values()].some(({ frame }) => frame.title === title);
    return titled.length === 1 && !isAwake ? titled : [];
  }

  async #retitle(key: string): Promise<void> {
    const title = await this.#tabs.get(key)?.currentTitle();
    // It may have been closed meanwhile.
    const tab = this.#tabs.get(key);
    if (tab && title) tab.frame.title = title;
  }

  /** A rewind or a retry goes on under a new id. Other panels on the old one follow. */
  async #followVersion(from: string, to: string): Promise<void> {
    const { conversations } = this.#parts.belay;
    const [before, after] = await Promise.all([conversations.get(from), conversations.get(to)]);
    if (!after?.lineage || after.lineage !== before?.lineage) return;
    await Promise.all(this.showing(from).map((panel) => panel.conversation.show(to)));
  }

  #inBackground(work: Promise<void>): void {
    work.catch((error: Error) => this.#parts.log.error(error));
  }
}
