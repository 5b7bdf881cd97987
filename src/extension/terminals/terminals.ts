import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import type { BackgroundCommand } from '../../engine/sources/shell/background/commands.ts';
import { clip } from '../../webview/text/format.ts';
import { inform } from '../notices.ts';
import { plainText } from '../plain-text.ts';
import { CommandPty } from './pty.ts';

const NAME_LENGTH = 40;
const LABEL_LENGTH = 200;

function nameOf({ command }: BackgroundCommand, length: number): string {
  return plainText(clip(command.trim().replace(/\s+/g, ' '), length));
}

/** Gives each background command a terminal, which is listed at once and shown only when asked. */
export class Terminals implements vscode.Disposable {
  readonly #terminals = new Map<BackgroundCommand, vscode.Terminal>();
  readonly #listeners: vscode.Disposable;

  constructor(background: Belay['background']) {
    const stopListening = background.onChange((command) => {
      if (!command.end) this.#add(command);
    });
    this.#listeners = vscode.Disposable.from(
      { dispose: stopListening },
      vscode.window.onDidCloseTerminal((closed) => {
        for (const [command, terminal] of this.#terminals) {
          if (terminal === closed) this.#terminals.delete(command);
        }
      }),
    );
  }

  /** `which` is a card's `{conversation, id}`. Without it, the user picks. */
  async show(which?: unknown): Promise<void> {
    const command = await this.#choose(which, vscode.l10n.t('Show Background Command'));
    if (command) this.#terminals.get(command)?.show();
  }

  async stop(which?: unknown): Promise<void> {
    await (await this.#choose(which, vscode.l10n.t('Stop Background Command')))?.stop();
  }

  #add(command: BackgroundCommand): void {
    // A server that is started again takes the place of its last run.
    for (const [old, terminal] of this.#terminals) {
      if (old.end && old.command === command.command) terminal.dispose();
    }
    const terminal = vscode.window.createTerminal({
      name: nameOf(command, NAME_LENGTH),
      iconPath: new vscode.ThemeIcon('server-process'),
      isTransient: true,
      pty: new CommandPty(command),
    });
    this.#terminals.set(command, terminal);
  }

  async #choose(which: unknown, title: string): Promise<BackgroundCommand | undefined> {
    const commands = [...this.#terminals.keys()];
    const { id } = (which ?? {}) as { id?: string };
    if (id) {
      const named = commands.find((command) => command.id === id);
      return named ?? inform(vscode.l10n.t('That command has ended, or runs in another window.'));
    }
    const items = commands
      .filter(({ end }) => !end)
      .map((command) => ({
        label: nameOf(command, LABEL_LENGTH),
        detail: plainText(command.cwd),
        command,
      }));
    if (items.length === 0) return inform(vscode.l10n.t('No background command is running.'));
    const placeHolder = vscode.l10n.t('Pick a command');
    return (await vscode.window.showQuickPick(items, { title, placeHolder }))?.command;
  }

  dispose(): void {
    this.#listeners.dispose();
    for (const terminal of this.#terminals.values()) terminal.dispose();
  }
}
