// The two trees below the panel.
import { join } from 'node:path';
import { writeFiles } from '../../test/rigs/folders.ts';
import { withStore } from '../editor/stored.ts';
import { many, sentence } from '../editor/texts.ts';

const headerOf = (view) => `.pane-header[aria-label^="${view}"]`;
const rowsOf = (view) => `.pane:has(> ${headerOf(view)}) .monaco-list-row`;

async function hide({ page }, view) {
  await page.locator(headerOf(view)).click({ button: 'right' });
  const item = page.getByRole('menuitem', { name: `Hide '${view}'` });
  await item.hover();
  await page.keyboard.press('Enter');
  await page.locator(rowsOf(view)).first().waitFor({ state: 'hidden' });
}

function specWith(count) {
  const parameters = [{ name: 'id', in: 'query', schema: { type: 'string' } }];
  const paths = many(count, (n) => [
    `/orders${n}`,
    { get: { operationId: `listOrders${n}`, summary: sentence(n), parameters, responses: {} } },
  ]);
  return {
    openapi: '3.0.0',
    info: { title: 'Shop', version: '1' },
    paths: Object.fromEntries(paths),
  };
}

export const catalog = {
  usual: 50,
  unit: 'tools',
  async time(window, count) {
    const { vscode, page, watch, model } = window;
    const name = `shop${crypto.randomUUID().slice(0, 4)}`;
    writeFiles(vscode.belayHome, { [`${name}.json`]: JSON.stringify(specWith(count)) });
    const spec = join(vscode.belayHome, `${name}.json`);
    // Nothing is called there.
    window.configure({ openapi: [{ name, spec, baseUrl: model.url }] });
    const rows = rowsOf('Tools and Skills');
    const api = { workbench: `${rows}[aria-label^="${name}"]`, text: `${count} tools` };
    const times = {
      'from the button to a new API in the tree': await watch.click(
        window.titleButton('Show Tools and Skills'),
        api,
      ),
      'from a click to its tools': await watch.click(
        page.locator(rows, { hasText: name }).locator('.monaco-tl-twistie'),
        { workbench: rows, text: 'listOrders0' },
      ),
      'from Enter to the end of a turn': await window.turn('Hello'),
    };
    await hide(window, 'Tools and Skills');
    return times;
  },
};

const remembered = new Set();

function remember(vscode, ids) {
  const scope = { kind: 'workspace', folder: vscode.workspace };
  const origin = { author: 'model', conversation: 'earlier', at: Date.now(), worked: 0, failed: 0 };
  return withStore(vscode, async (store) => {
    const rows = await store.memories.rows();
    for (const id of new Set(ids).difference(remembered)) {
      remembered.add(id);
      const text = `Service ${id} listens on its own port`;
      await rows.put({ id, kind: 'fact', scope, topic: '', text, detail: {}, ...origin });
    }
  });
}

export const memory = {
  usual: 200,
  unit: 'memories',
  prepare: ({ vscode }, count) =>
    remember(
      vscode,
      many(count, (n) => `queue${n}`),
    ),
  async time(window) {
    const { vscode, page, watch } = window;
    const rows = rowsOf('Memory');
    // One more, so that rows which are left from the last run do not count.
    await remember(vscode, [crypto.randomUUID()]);
    const all = { workbench: rows, text: remembered.size.toLocaleString('en') };
    const shown = await window.send('/memory', [], all);
    await vscode.command('Belay: Find in Memory');
    await vscode.quickInput.locator('.quick-input-box input').fill('queue12');
    await page.locator('.pane .message', { hasText: '"queue12"' }).waitFor();
    const found = await watch.press('3', { workbench: '.pane .message', text: '"queue123"' });
    await page.keyboard.press('Escape');
    await hide(window, 'Memory');
    return {
      'from /memory to the view': shown,
      'from a letter to what it finds': found,
      'from Enter to the end of a turn that recalls': await window.turn(
        'Where does queue7 listen?',
      ),
    };
  },
};
