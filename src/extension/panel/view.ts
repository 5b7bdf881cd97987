import * as vscode from 'vscode';
import type { MessageOf, ToPanel } from '../../webview/protocol.ts';
import type { Frame, Page, Receiver } from './page.ts';

function isTab(frame: Frame): frame is vscode.WebviewPanel {
  return 'reveal' in frame;
}

/** A tab's webview, or the sidebar's, which VS Code creates when it is shown and may take away. */
export class PanelView implements vscode.Disposable {
  readonly #receive: Receiver;
  #view: Frame | undefined;
  #listener: vscode.Disposable | undefined;
  #ready = Promise.withResolvers<void>();
  #waiting = 0;

  constructor(receive: Receiver) {
    this.#receive = receive;
  }

  get visible(): boolean {
    return this.#view?.visible ?? false;
  }

  attach(page: Page): void {
    this.#listener?.dispose();
    this.#view = page.frame;
    page.listen(async (message) => {
      if (this.#view !== page.frame) return;
      await this.#receive(message);
      if (message.type === 'ready') this.#ready.resolve();
    });
    this.#listener = page.frame.onDidDispose(() => {
      this.dispose();
      // Whoever waits for this page would wait for ever.
      this.#ready.resolve();
      this.#ready = Promise.withResolvers();
    });
    this.setBadge(this.#waiting);
  }

  /** Resolves once the page listens. */
  async reveal(): Promise<void> {
    if (this.#view && isTab(this.#view)) this.#view.reveal();
    else await vscode.commands.executeCommand('belay.panel.focus');
    await this.#ready.promise;
  }

  post(message: MessageOf<ToPanel>): void {
    void this.#view?.webview.postMessage(message);
  }

  /** The same, and resolves once the window has taken it, or cannot. */
  async deliver(message: MessageOf<ToPanel>): Promise<void> {
    await Promise.allSettled([this.#view?.webview.postMessage(message)]);
  }

  setBadge(waiting: number): void {
    this.#waiting = waiting;
    // Zero hides the badge, where `undefined` would leave the old number standing.
    const tooltip = waiting > 0 ? vscode.l10n.t('{0} waiting for your answer', waiting) : '';
    if (this.#view && !isTab(this.#view)) this.#view.badge = { value: waiting, tooltip };
  }

  dispose(): void {
    this.#listener?.dispose();
    this.#view = undefined;
  }
}
