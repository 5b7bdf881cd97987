import * as vscode from 'vscode';
import { visible } from '../../engine/conversation/visible.ts';
import type { Hit } from '../../engine/history/search.ts';
import type { Memory } from '../../engine/memory/types.ts';
import type { ListEntry } from '../../engine/store/listing.ts';
import type { Handlers } from '../../webview/protocol.ts';
import type { Entry, FromHistory } from '../../webview/protocol/history.ts';
import { folderName, readElsewhere } from '../history/elsewhere.ts';
import { exportConversation } from '../history/export.ts';
import { quote } from '../memories/changes.ts';
import type { Composer } from './composer.ts';
import type { ShownConversation } from './conversation.ts';
import type { AllPanels, PanelParts, Surface } from './parts.ts';

const RECENT = 3;

interface Halves {
  conversation: ShownConversation;
  composer: Composer;
  readonly visible: boolean;
  revealHistory(keepSearch: boolean): Promise<void>;
}

/** The panel's list of conversations. */
export class History {
  readonly #parts: PanelParts;
  readonly #surface: Surface;
  readonly #panel: Halves;
  readonly #all: AllPanels;
  /** The conversation that was last opened from the list. */
  #picked: string | undefined;

  constructor(parts: PanelParts, surface: Surface, panel: Halves, all: AllPanels) {
    this.#parts = parts;
    this.#surface = surface;
    this.#panel = panel;
    this.#all = all;
  }

  handlers(): Handlers<FromHistory> {
    return {
      listConversations: (wanted) => this.#list(wanted),
      openConversation: ({ conversation }) => this.#open(conversation),
      openInTab: ({ conversation }) => this.#all.openTab(conversation),
      renameConversation: ({ conversation, title }) => this.#rename(conversation, title),
      forkConversation: ({ conversation }) => this.#fork(conversation),
      exportConversation: ({ conversation }) =>
        exportConversation(this.#parts.belay.conversations, conversation),
      deleteConversation: ({ conversation }) => this.#delete(conversation),
      openWalkthrough: () => vscode.commands.executeCommand('belay.getStarted'),
    };
  }

  /** Coming back from one of its hits, the user finds the search as they left it. */
  show(keepSearch = this.#picked === this.#panel.conversation.id): void {
    this.#surface.post({ type: 'showHistory', keepSearch });
  }

  /** Tells the page that conversations, or their turns, have changed. */
  async refresh(): Promise<void> {
    const { belay, turns } = this.#parts;
    const recent = await belay.conversations.list({ limit: RECENT });
    this.#surface.post({ type: 'overview', recent, openTurns: turns.open() });
  }

  /** Shows a conversation, and leaves the focus where it is if the panel is in sight. */
  async lookAt(id: string): Promise<void> {
    const { conversations } = this.#parts.belay;
    const entry = await conversations.get(id);
    if (!entry) throw new Error(vscode.l10n.t('That conversation has been deleted.'));
    if (!conversations.isHere(entry)) return this.#openElsewhere(entry);
    if (!this.#panel.visible) await this.#surface.reveal();
    await this.#panel.conversation.show(id);
  }

  async #list({ request, query, all, limit }: FromHistory['listConversations']): Promise<void> {
    const { conversations } = this.#parts.belay;
    const options = { all, limit: limit + 1 };
    const found = query
      ? await (await conversations.history()).search(query, options)
      : await conversations.list(options);
    const entries = found.slice(0, limit).map((each) => this.#toEntry(each, all));
    const list = { query, entries, hasMore: found.length > limit };
    this.#surface.post({ type: 'history', request, list });
    // Done while the user reaches for the keys, it is no part of their first search.
    await (await conversations.history()).prepareSearch({ all });
  }

  #toEntry(found: ListEntry & Partial<Hit>, withFolder: boolean): Entry {
    const { id, title, updatedAt, snippet, workspace } = found;
    const elsewhere = !this.#parts.belay.conversations.isHere(found);
    const folder = withFolder ? { name: folderName(workspace), path: workspace } : undefined;
    return { id, title, updatedAt, snippet, folder, elsewhere };
  }

  async #open(id: string): Promise<void> {
    const { conversations } = this.#parts.belay;
    const entry = await conversations.get(id);
    // Another window has deleted it.
    if (!entry) return this.#all.refresh();
    if (!conversations.isHere(entry)) return this.#openElsewhere(entry);
    this.#picked = id;
    await this.#panel.conversation.show(id);
    this.#surface.post({ type: 'focus' });
  }

  async #openElsewhere(entry: ListEntry): Promise<void> {
    const attached = await readElsewhere(this.#parts.belay.conversations, entry);
    if (!attached) return;
    await this.#panel.conversation.show();
    this.#panel.composer.restore({ text: '', attached: [attached] });
    await this.#surface.reveal();
  }

  async #rename(id: string, title: string): Promise<void> {
    await this.#parts.belay.conversations.rename(id, title);
    this.#all.refresh();
  }

  async #fork(id: string): Promise<void> {
    const history = await this.#parts.belay.conversations.history();
    await this.#open(await history.fork(id));
  }

  async #delete(id: string): Promise<void> {
    const { conversations, memories } = this.#parts.belay;
    const versions = await (await conversations.history()).versions(id);
    const ids = versions.map((version) => version.id);
    const question = ids.some((each) => this.#parts.turns.open()[each])
      ? vscode.l10n.t('Stop this conversation, and delete it for good?')
      : vscode.l10n.t('Delete this conversation for good?');
    const book = await memories.book();
    const taught = await book.list({ all: true, conversation: id });
    const choice = await confirmDeletion(question, versions[0]?.title ?? '', taught);
    if (!choice) return;

    if (choice.forgets) await book.forgetTaughtBy(id);
    await conversations.delete(id, { versions: true });
    await this.#all.drop(ids);
    // A new conversation in its place closes the list, and a tab that closes can take the focus.
    if (this.#panel.visible) await this.#panel.revealHistory(true);
  }
}

async function confirmDeletion(
  question: string,
  title: string,
  taught: Memory[],
): Promise<{ forgets: boolean } | undefined> {
  const paragraphs = [visible(title)];
  const choices = [{ title: vscode.l10n.t('Delete'), forgets: false }];
  if (taught.length > 0) {
    paragraphs.push(`${vscode.l10n.t('Belay has learned from it:')}\n${quote(taught)}`);
    choices.push({ title: vscode.l10n.t('Delete and Forget'), forgets: true });
  }
  const options = { modal: true, detail: paragraphs.join('\n\n') };
  return vscode.window.showWarningMessage(question, options, ...choices);
}
