// The view's rows and the drafts load when they are first needed.
import * as vscode from 'vscode';
import type { DraftParts, Drafts } from './drafts.ts';
import type { MemoryTree } from './tree.ts';
import type { MemoryView } from './view.ts';

export class MemoriesOnUse implements vscode.Disposable {
  readonly #parts: DraftParts;
  readonly #view: MemoryView;
  readonly #owned: vscode.Disposable[] = [];
  #tree: Promise<MemoryTree> | undefined;
  #drafts: Promise<Drafts> | undefined;

  constructor(parts: DraftParts, view: MemoryView) {
    this.#parts = parts;
    this.#view = view;
    const { memories, log } = parts.belay;
    const catchUp = async (): Promise<void> => (await this.drafts()).catchUp();
    this.#owned.push(
      new vscode.Disposable(memories.onChange(() => void catchUp().catch(log.error))),
    );
  }

  tree(): Promise<MemoryTree> {
    return (this.#tree ??= import('./tree.ts').then(({ MemoryTree }) =>
      this.#own(new MemoryTree(this.#parts.belay, this.#view)),
    ));
  }

  drafts(): Promise<Drafts> {
    return (this.#drafts ??= import('./drafts.ts').then(({ Drafts }) =>
      this.#own(new Drafts(this.#parts)),
    ));
  }

  #own<Part extends vscode.Disposable>(part: Part): Part {
    this.#owned.push(part);
    return part;
  }

  dispose(): void {
    vscode.Disposable.from(...this.#owned).dispose();
  }
}
