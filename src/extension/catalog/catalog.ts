// Keeps the tree and Problems in step with all that teaches Belay, and does what a row offers.
import { isAbsolute } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import type { Mistake } from '../../engine/config/mistake.ts';
import { toProblem } from '../../engine/conversation/messages.ts';
import type { Tool } from '../../engine/tools/tool.ts';
import { formatNumber } from '../../webview/text/format.ts';
import type { Servers } from '../mcp/servers.ts';
import { inform } from '../notices.ts';
import { openPlace } from '../open-place.ts';
import { plainText } from '../plain-text.ts';
import { showError } from '../show-error.ts';
import type { Creatable } from './create.ts';
import { Item } from './items.ts';
import { Problems } from './problems.ts';
import type { Row, Source } from './row.ts';
import { listAll, rowAt } from './rows.ts';
import { namesToTurn } from './switches.ts';
import { Watcher } from './watcher.ts';

/** A save or a `git pull` brings many changes at once. */
const SETTLE_MS = 200;
/** Of the files that are polled because they have a mistake. */
const MAX_POLLED = 50;

export interface CatalogParts {
  belay: Belay;
  servers: Servers;
  /** Starts a new conversation with this message. */
  begin(message: { text: string; byHand: string }): Promise<void>;
}

export interface Top {
  items: Item[];
  cost?: string;
  /** The tree need not be drawn anew while this stays the same. */
  version: string;
}

export class Catalog implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  /** Something that Belay reads has changed, or may have. */
  readonly onDidChange = this.#changed.event;
  readonly #parts: CatalogParts;
  readonly #problems = new Problems();
  readonly #watcher = new Watcher(() => this.refresh());
  readonly #stopListening: () => void;
  #mistakes: Mistake[] = [];
  /** All that the tree shows. */
  #tools: Tool[] = [];
  #timer: NodeJS.Timeout | undefined;
  /** Only the latest check shows what it has found. */
  #checks = 0;
  /** Their count is part of the tree's version, so that it is drawn anew after each. */
  #userChanges = 0;
  #isDisposed = false;

  constructor(parts: CatalogParts) {
    this.#parts = parts;
    this.#stopListening = parts.belay.inventory.onChange(() => this.refresh());
    this.refresh();
  }

  /** Soon, and once for all the changes until then. */
  refresh(): void {
    if (this.#isDisposed) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#changed.fire();
      this.#check().catch(this.#parts.belay.log.error);
    }, SETTLE_MS);
  }

  async top(): Promise<Top> {
    const userChanges = this.#userChanges;
    const { rows, tokens, tools, version } = await listAll(this.#parts.belay);
    this.#tools = tools;
    const cost = tokens ? vscode.l10n.t('{0} tokens a request', formatNumber(tokens)) : undefined;
    return { items: rows.map((row) => new Item(row)), cost, version: `${userChanges} ${version}` };
  }

  childrenOf(parent: Item): Item[] {
    return parent.row.children?.().map((row) => new Item(row, parent)) ?? [];
  }

  async turn(item: Item, isOn: boolean): Promise<void> {
    const { belay } = this.#parts;
    const toggle = item.row.toggle;
    if (!toggle) return;
    await this.#change(async () => {
      await belay.inventory.turn(toggle.what, namesToTurn(toggle, isOn, this.#tools), isOn);
      if (!isOn || toggle.what === 'server') return;
      const after = rowAt((await listAll(belay)).rows, item.path);
      if (after) this.#explainIfOff(after).catch(belay.log.error);
    });
  }

  tryTool(byHand: string): Promise<void> {
    return this.#parts.begin({ text: vscode.l10n.t('Try {0}', byHand), byHand });
  }

  showOutput({ name }: Source): void {
    this.#parts.servers.showOutput(name);
  }

  restart({ kind, name }: Source): Promise<void> {
    const { belay, servers } = this.#parts;
    const restart = (): Promise<void> => belay.inventory.restart(kind, name);
    return kind === 'server' ? servers.follow(name, restart) : this.#change(restart);
  }

  signIn({ kind, name }: Source): Promise<void> {
    const { belay, servers } = this.#parts;
    if (kind === 'server') return servers.signIn(name);
    return this.#change(() => belay.inventory.askSecrets(name));
  }

  async create(what: Creatable): Promise<void> {
    const { create } = await import('./create.ts');
    await this.#change(() => create(what, this.#parts.belay));
  }

  /** The tree is drawn anew also after a failure, which puts a check box back. */
  async #change(work: () => Promise<void>): Promise<void> {
    try {
      await vscode.window.withProgress({ location: { viewId: 'belay.catalog' } }, work);
    } catch (error) {
      showError(error);
    }
    this.#userChanges++;
    this.refresh();
  }

  async #explainIfOff({ label, toggle }: Row): Promise<void> {
    if (!toggle?.offBy || toggle.what === 'server') return;
    const { inventory } = this.#parts.belay;
    const { what, offBy } = toggle;
    const keeper = inventory.keeperOf(what, offBy);
    const [name, selector] = [plainText(label), plainText(offBy)];
    if (!keeper.isPersonal) {
      inform(
        vscode.l10n.t('{0} stays off until you take "{1}" out of this config.', name, selector),
      );
      return openPlace(keeper);
    }
    const message = vscode.l10n.t(
      '{0} is one of the tools that "{1}" switches off.',
      name,
      selector,
    );
    if (await vscode.window.showInformationMessage(message, vscode.l10n.t('Enable All'))) {
      await this.#change(() => inventory.turn(what, offBy, true));
    }
  }

  async #check(): Promise<void> {
    const check = ++this.#checks;
    const isLatest = (): boolean => check === this.#checks && !this.#isDisposed;
    // Watched first, so that no change falls between the look and the watch.
    await this.#watch();
    const mistakes = await this.#parts.belay.inventory.mistakes();
    if (!isLatest() || isDeepStrictEqual(mistakes, this.#mistakes)) return;
    this.#mistakes = mistakes;
    this.#problems.show(mistakes);
    await this.#watch();
  }

  /** A mistake may lie in a file that a script imports from anywhere. */
  async #watch(): Promise<void> {
    try {
      const { files, folders } = await this.#parts.belay.inventory.watched();
      const faulty = new Set(this.#mistakes.map(({ file }) => file).filter(isAbsolute));
      if (this.#isDisposed) return;
      this.#watcher.follow({ files: [...files, ...[...faulty].slice(0, MAX_POLLED)], folders });
    } catch (error) {
      // What was watched stays so until the config is mended.
      if (toProblem(error).code !== 'bad-config') throw error;
    }
  }

  dispose(): void {
    this.#isDisposed = true;
    clearTimeout(this.#timer);
    this.#stopListening();
    vscode.Disposable.from(this.#changed, this.#problems, this.#watcher).dispose();
  }
}
