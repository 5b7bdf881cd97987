// What every window registers for the Memory view. It loads nothing until the view is shown.
import * as vscode from 'vscode';
import { sayError } from '../../webview/text/language.ts';
import { plainText } from '../plain-text.ts';
import type { MemoryItem } from './items.ts';
import type { MemoryTree } from './tree.ts';

export class MemoryView implements vscode.Disposable {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly control: vscode.TreeView<MemoryItem>;

  constructor(load: () => Promise<MemoryTree>) {
    const getChildren = async (parent?: MemoryItem): Promise<MemoryItem[]> => {
      try {
        return parent?.children() ?? (await (await load()).top());
      } catch (error) {
        this.control.message = plainText(sayError(error));
        return [];
      }
    };
    this.control = vscode.window.createTreeView('belay.memory', {
      treeDataProvider: {
        getChildren,
        getTreeItem: (item) => item,
        onDidChangeTreeData: this.#changed.event,
      },
      canSelectMany: true,
    });
  }

  redraw(): void {
    this.#changed.fire();
  }

  dispose(): void {
    this.control.dispose();
    this.#changed.dispose();
  }
}
