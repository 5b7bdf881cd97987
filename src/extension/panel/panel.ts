import * as vscode from 'vscode';
import { toProblem } from '../../engine/conversation/messages.ts';
import { dispatch, type Handlers, type ToHost } from '../../webview/protocol.ts';
import { Composer } from './composer.ts';
import { ShownConversation } from './conversation.ts';
import { History } from './history.ts';
import type { Page } from './page.ts';
import type { AllPanels, PanelParts, Surface } from './parts.ts';
import { PanelView } from './view.ts';

/** Joins a webview to its two halves, the composer and the conversation. */
export class Panel implements vscode.Disposable {
  readonly composer: Composer;
  readonly conversation: ShownConversation;
  readonly history: History;
  /** When it last had the focus. */
  usedAt = 0;
  readonly #parts: PanelParts;
  readonly #view: PanelView;
  readonly #owned: vscode.Disposable;

  /** A panel in an editor tab has that tab's key. */
  constructor(parts: PanelParts, all: AllPanels, tab?: string) {
    const { turns, log } = parts;
    this.#parts = parts;
    const surface: Surface = {
      post: (message) => {
        this.#view.post(message);
        if (message.type !== 'show') return;
        all.switched(lastShown, message.conversation);
        lastShown = message.conversation;
      },
      deliver: (message) => this.#view.deliver(message),
      report(error) {
        log.error(error as Error);
        surface.post({ type: 'problem', problem: toProblem(error) });
      },
      reveal: () => this.reveal(),
    };
    this.composer = new Composer(parts, surface, () => this.conversation.id);
    this.conversation = new ShownConversation(parts, surface, this.composer);
    this.history = new History(parts, surface, this, all);
    let lastShown = this.conversation.id;

    const handlers: Handlers<ToHost> = {
      ...this.composer.handlers(),
      ...this.conversation.handlers(),
      ...this.history.handlers(),
      focused: () => (this.usedAt = Date.now()),
      ready: () => {
        if (tab) surface.post({ type: 'tab', key: tab });
        this.composer.fill();
        return this.conversation.show(this.conversation.id);
      },
    };
    this.#view = new PanelView(async (message) => {
      try {
        await dispatch(handlers, message);
      } catch (error) {
        surface.report(error);
      }
    });
    this.#owned = vscode.Disposable.from(
      this.conversation,
      this.composer,
      this.#view,
      turns.onDidChange(() => this.#view.setBadge(turns.waiting().length)),
    );
  }

  get visible(): boolean {
    return this.#view.visible;
  }

  attach(page: Page): void {
    this.#view.attach(page);
    this.#parts.belay.mcp.start();
  }

  /** Brings up the panel, with the conversation that it has or with another. */
  async reveal(wanted?: 'new' | { conversation: string }): Promise<void> {
    await this.#view.reveal();
    this.usedAt = Date.now();
    if (wanted) await this.conversation.show(wanted === 'new' ? undefined : wanted.conversation);
    this.#view.post({ type: 'focus' });
  }

  async revealHistory(keepSearch?: boolean): Promise<void> {
    await this.#view.reveal();
    this.history.show(keepSearch);
  }

  dispose(): void {
    this.#owned.dispose();
  }
}
