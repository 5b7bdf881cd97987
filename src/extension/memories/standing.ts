// What memory adds to one conversation in a panel: its thumbs, and which of its recalls are gone.
import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import type { Thumb } from '../../engine/memory/types.ts';
import type { Standing } from '../../webview/protocol/conversation.ts';
import { watchConfig } from '../setup/config-watch.ts';
import { isMemoryOn } from './switch.ts';

export class MemoryStanding implements vscode.Disposable {
  readonly #belay: Belay;
  readonly #id: string;
  readonly #tell: (change: Partial<Standing>) => void;
  readonly #listeners: vscode.Disposable;
  /** Only the latest reading is told. */
  #readings = 0;

  constructor(belay: Belay, id: string, tell: (change: Partial<Standing>) => void) {
    this.#belay = belay;
    this.#id = id;
    this.#tell = tell;
    const refresh = (): void => void this.#read().catch(belay.log.error);
    this.#listeners = vscode.Disposable.from(
      new vscode.Disposable(belay.memories.onChange(refresh)),
      watchConfig(belay.home, refresh),
    );
    refresh();
  }

  async rate(turn: number, thumb?: Thumb): Promise<void> {
    await (await this.#belay.memories.book()).rate(this.#id, turn, thumb);
    await this.#read();
  }

  async forget(memory: string): Promise<void> {
    await (await this.#belay.memories.book()).forget([memory]);
    // Nothing has changed if another window has forgotten it first.
    await this.#read();
  }

  async #read(): Promise<void> {
    const { conversations, memories } = this.#belay;
    const own = ++this.#readings;
    // So an empty panel does not load the book.
    if (!(await conversations.get(this.#id))) return;
    const book = await memories.book();
    const recalls = await conversations.events(this.#id, ['recall']);
    const recalled = recalls.flatMap((event) => (event.type === 'recall' ? event.items : []));
    const ids = [...new Set(recalled.map(({ id }) => id))];
    const kept = new Set((await book.list({ all: true, ids })).map(({ id }) => id));
    const thumbs = isMemoryOn(this.#belay) ? await book.thumbs(this.#id) : {};
    if (own !== this.#readings) return;
    this.#tell({ thumbs, forgotten: ids.filter((id) => !kept.has(id)) });
  }

  dispose(): void {
    this.#readings++;
    this.#listeners.dispose();
  }
}
