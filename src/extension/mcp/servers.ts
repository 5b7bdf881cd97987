import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import type { ServerState } from '../../mcp/client/parts.ts';
import { sentences } from '../../webview/text/language.ts';
import { inform, withCancel } from '../notices.ts';
import { plainText } from '../plain-text.ts';
import { showError } from '../show-error.ts';

function stateText({ state, tools }: ServerState): string {
  if (state === 'down') return vscode.l10n.t('down');
  if (state !== 'ready') return vscode.l10n.t('starting');
  return tools === 1
    ? vscode.l10n.t('ready, with 1 tool')
    : vscode.l10n.t('ready, with {0} tools', tools);
}

function report(server: ServerState): string {
  const { name, needsSignIn, fault } = server;
  const state = needsSignIn
    ? vscode.l10n.t('{0} needs a sign-in.', name)
    : vscode.l10n.t('{0} is {1}.', name, stateText(server));
  return sentences(state, fault);
}

/** Shows how the MCP servers fare, and lets the user mend them. */
export class Servers implements vscode.Disposable {
  readonly #belay: Belay;
  readonly #stopListening: () => void;
  readonly #invited = new Set<string>();
  #channel: vscode.OutputChannel | undefined;

  constructor(belay: Belay) {
    this.#belay = belay;
    this.#stopListening = belay.mcp.onChange(() => {
      for (const server of belay.mcp.states()) void this.#invite(server);
    });
  }

  showOutput(name: string): void {
    const server = this.#stateOf(name);
    const lines = [
      server ? report(server) : vscode.l10n.t('{0} is not in use.', name),
      this.#belay.mcp.stderr(name) ||
        vscode.l10n.t('It has written nothing to its standard error.'),
    ];
    this.#channel ??= vscode.window.createOutputChannel(vscode.l10n.t('Belay MCP Server'));
    this.#channel.replace(lines.join('\n\n'));
    this.#channel.show(true);
  }

  /** Shows that `work` goes on, and then how the server has come out of it. */
  async follow(name: string, work?: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    const abort = new AbortController();
    const title = vscode.l10n.t('Waiting for {0}…', plainText(name));
    const untilStarted = async (): Promise<void> => {
      await work?.(abort.signal);
      await this.#started(name);
    };
    try {
      await withCancel(title, () => abort.abort(), untilStarted);
      if (!abort.signal.aborted) void this.#tell(name);
    } catch (error) {
      if (!abort.signal.aborted) showError(error);
    }
  }

  #stateOf(name: string): ServerState | undefined {
    return this.#belay.mcp.states().find((server) => server.name === name);
  }

  #started(name: string): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    const check = (): void => {
      if (this.#stateOf(name)?.state !== 'starting') resolve();
    };
    const stopListening = this.#belay.mcp.onChange(check);
    check();
    return promise.finally(stopListening);
  }

  async #tell(name: string): Promise<void> {
    const server = this.#stateOf(name);
    if (!server) return;
    const message = plainText(report(server));
    if (server.state === 'ready') return inform(message);
    const picked = await vscode.window.showWarningMessage(message, vscode.l10n.t('Show Output'));
    if (picked) this.showOutput(name);
  }

  signIn(name: string): Promise<void> {
    return this.follow(name, (signal) => this.#belay.mcp.signIn(name, signal));
  }

  /** Once, until it has been signed in to. No box or browser opens unasked. */
  async #invite({ name, state, needsSignIn }: ServerState): Promise<void> {
    if (state === 'ready' && !needsSignIn) this.#invited.delete(name);
    if (!needsSignIn || this.#invited.has(name)) return;
    this.#invited.add(name);
    const message = vscode.l10n.t(
      'The MCP server {0} needs a sign-in or a value from you.',
      plainText(name),
    );
    const picked = await vscode.window.showWarningMessage(message, vscode.l10n.t('Sign In'));
    if (picked) await this.signIn(name);
  }

  dispose(): void {
    this.#stopListening();
    this.#channel?.dispose();
  }
}
