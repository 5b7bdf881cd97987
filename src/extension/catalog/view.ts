// What every window registers for the catalog. It loads nothing until the tree is shown, or a file
// that teaches Belay something is saved.
import * as vscode from 'vscode';
import { sayError } from '../../webview/text/language.ts';
import { folders } from '../folders.ts';
import { plainText } from '../plain-text.ts';
import { showError } from '../show-error.ts';
import type { Catalog, Top } from './catalog.ts';
import type { Item } from './items.ts';
import { isTeaching } from './teaching.ts';

function createTree(load: () => Promise<Catalog>): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  let listener: vscode.Disposable | undefined;
  let shown: Top | undefined;
  let updates = 0;

  /** VS Code drops a click while it waits for rows, so it is told only once new ones are ready. */
  async function update(catalog: Catalog): Promise<void> {
    const own = ++updates;
    const next = tree.visible ? await catalog.top().catch(() => undefined) : undefined;
    if (own !== updates || (next && next.version === shown?.version)) return;
    shown = next;
    changed.fire();
  }

  async function getChildren(parent?: Item): Promise<Item[]> {
    try {
      const catalog = await load();
      listener ??= catalog.onDidChange(() => update(catalog));
      if (parent) return catalog.childrenOf(parent);
      const top = shown ?? (await catalog.top());
      shown ??= top;
      tree.description = shown.cost;
      tree.message = undefined;
      return shown.items;
    } catch (error) {
      tree.message = plainText(sayError(error));
      return [];
    }
  }

  const tree = vscode.window.createTreeView<Item>('belay.catalog', {
    treeDataProvider: {
      getChildren,
      getTreeItem: (item) => item,
      onDidChangeTreeData: changed.event,
    },
    manageCheckboxStateManually: true,
    showCollapseAll: true,
  });
  async function turn({ items }: vscode.TreeCheckboxChangeEvent<Item>): Promise<void> {
    const catalog = await load();
    for (const [item, state] of items) {
      await catalog.turn(item, state === vscode.TreeItemCheckboxState.Checked);
    }
  }

  return vscode.Disposable.from(
    changed,
    tree,
    tree.onDidChangeCheckboxState((change) => turn(change).catch(showError)),
    { dispose: () => listener?.dispose() },
  );
}

export function registerCatalog(load: () => Promise<Catalog>): vscode.Disposable {
  async function noticeSave({ scheme, fsPath }: vscode.Uri): Promise<void> {
    const { openapi, systemPromptFile } = vscode.workspace.getConfiguration('belay');
    const settings = JSON.stringify([openapi, systemPromptFile]);
    if (scheme === 'file' && (await isTeaching(fsPath, { folder: folders()[0], settings }))) {
      (await load()).refresh();
    }
  }

  return vscode.Disposable.from(
    createTree(load),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => noticeSave(uri).catch(showError)),
  );
}
