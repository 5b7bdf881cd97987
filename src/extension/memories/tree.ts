// Keeps the Memory view in step with the store, and narrows it to what the user looks for.
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import { findMemories } from '../../engine/memory/find.ts';
import type { Memory, SkillDraft } from '../../engine/memory/types.ts';
import { formatNumber } from '../../webview/text/format.ts';
import { sentences } from '../../webview/text/language.ts';
import { folders } from '../folders.ts';
import { plainText } from '../plain-text.ts';
import { showUntil } from '../quick-input.ts';
import { watchConfig } from '../setup/config-watch.ts';
import { MemoryItem } from './items.ts';
import { FIRST_PART, topRows } from './rows.ts';
import { isMemoryOn } from './switch.ts';
import type { MemoryView } from './view.ts';

interface Stored {
  memories: Memory[];
  drafts: SkillDraft[];
  isOn: boolean;
}

export class MemoryTree implements vscode.Disposable {
  readonly #belay: Belay;
  readonly #view: MemoryView;
  readonly #lengths = new Map<string, number>();
  readonly #listeners: vscode.Disposable;
  #stored: Stored | undefined;
  #query = '';
  /** Only the latest reading is shown. */
  #readings = 0;

  constructor(belay: Belay, view: MemoryView) {
    this.#belay = belay;
    this.#view = view;
    this.#listeners = vscode.Disposable.from(
      new vscode.Disposable(belay.memories.onChange(this.refresh)),
      watchConfig(belay.home, this.refresh),
      // Nothing tells of what another window or the command line has changed.
      view.control.onDidChangeVisibility(this.refresh),
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.refresh()),
    );
  }

  async top(): Promise<MemoryItem[]> {
    const { memories: all, drafts, isOn } = (this.#stored ??= await this.#read());
    const isFound = this.#query !== '';
    const memories = findMemories(all, this.#query);
    const rows = topRows({ memories, drafts, isFound, folders: folders(), lengths: this.#lengths });
    // Without rows or a message, VS Code shows the welcome text of package.json.
    const off =
      !isOn && rows.length > 0 && vscode.l10n.t('Memory is off: none of this is recalled.');
    this.#view.control.message = sentences(off, isFound && this.#foundText(memories)) || undefined;
    void vscode.commands.executeCommand('setContext', 'belay.memoryState', isOn ? 'on' : 'off');
    void vscode.commands.executeCommand('setContext', 'belay.memoryFound', isFound);
    return rows.map((row) => new MemoryItem(row));
  }

  readonly refresh = (): void => {
    if (this.#view.control.visible) this.#catchUp().catch(this.#belay.log.error);
  };

  showMore(group: string): void {
    this.#lengths.set(group, 2 * (this.#lengths.get(group) ?? FIRST_PART));
    this.#view.redraw();
  }

  /** Narrows the view as the user types. Escape brings back what it showed before. */
  async find(): Promise<void> {
    await vscode.commands.executeCommand('belay.memory.focus');
    const before = this.#query;
    const input = vscode.window.createInputBox();
    input.title = vscode.l10n.t('Find in Memory');
    input.prompt = vscode.l10n.t('Shows the memories that hold every word.');
    input.value = before;
    const query = await showUntil<string>(input, undefined, (finish) => {
      input.onDidChangeValue((value) => this.narrow(value));
      input.onDidAccept(() => finish(input.value));
    });
    this.narrow(query ?? before);
  }

  narrow(query: string): void {
    if (query.trim() === this.#query) return;
    this.#query = query.trim();
    this.#lengths.clear();
    this.#view.redraw();
  }

  #foundText({ length }: Memory[]): string {
    return vscode.l10n.t('{0} found for "{1}".', formatNumber(length), plainText(this.#query));
  }

  async #read(): Promise<Stored> {
    const book = await this.#belay.memories.book();
    const [memories, drafts] = await Promise.all([book.list({ all: true }), book.drafts()]);
    return { memories, drafts, isOn: isMemoryOn(this.#belay) };
  }

  /** VS Code drops a click while it waits for rows, so it is told only once new ones are ready. */
  async #catchUp(): Promise<void> {
    const own = ++this.#readings;
    // After a failure `top` reads again, and its error is shown in the view.
    const next = await this.#read().catch(() => undefined);
    if (own !== this.#readings || (next && isDeepStrictEqual(next, this.#stored))) return;
    this.#stored = next;
    this.#view.redraw();
  }

  dispose(): void {
    this.#listeners.dispose();
  }
}
