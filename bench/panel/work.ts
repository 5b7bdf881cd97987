// What the model does to files, and the commands that it runs.
import { many } from '../editor/texts.ts';

const newName = () => `work/${crypto.randomUUID().slice(0, 8)}`;

export const edit = {
  usual: 500,
  unit: 'lines of TypeScript, of which a tenth change',
  async time(window, count) {
    const path = `${newName()}.ts`;
    const lines = many(count, (n) => `export const limit${n} = ${n * 7};\n`);
    const old = lines.slice(0, count / 10).join('');
    window.vscode.write({ [path]: lines.join('') });
    await window.turn('Read it', [{ calls: [['read_file', { path }]] }]);
    const edits = [{ old, new: old.replaceAll('limit', 'length') }];
    const replies = [{ calls: [['edit_file', { path, edits }]] }, { text: 'It is changed.' }];
    const diff = { workbench: '.monaco-diff-editor .char-insert' };
    return {
      'from Enter to the diff': await window.send('Change it', replies, diff),
      'from Accept to the end of the turn': await window.watch.click(
        window.vscode.titleButton('Accept Edit'),
        { panel: '.changes' },
      ),
    };
  },
};

export const undo = {
  usual: 5,
  unit: 'text files',
  prepare: (window) => window.configure({ safety: 'permissive' }),
  async time(window, count) {
    const { vscode, watch } = window;
    const paths = many(count, () => `${newName()}.txt`);
    vscode.write(Object.fromEntries(paths.map((path) => [path, 'one\ntwo\n'])));
    const edits = [{ old: 'one', new: 'ONE' }];
    const turn = await window.turn('Change them all', [
      { calls: paths.map((path) => ['edit_file', { path, edits }]) },
    ]);
    const review = await watch.click(window.button('Review changes'), {
      workbench: '.multiDiffEntry .line-insert',
    });
    await vscode.command('View: Close All Editors');
    const asked = await watch.click(window.button('Undo this turn'), {
      workbench: '.monaco-dialog-box',
    });
    const confirm = vscode.dialog.getByRole('button', { name: 'Undo', exact: true });
    const undone = await watch.click(confirm, { panel: '.changes-heading', text: 'Undone' });
    return {
      'from Enter to the end of a turn that edits them': turn,
      'from Review to the diffs': review,
      'from Undo to its question': asked,
      'from the answer to Undone': undone,
    };
  },
};

export const output = {
  usual: 5000,
  unit: 'lines',
  async time(window, count) {
    const { vscode, watch } = window;
    const path = `${newName()}.log`;
    vscode.write({ [path]: many(count, (n) => `PASS src/order${n}.test.ts:1 in 3 ms\n`).join('') });
    const calls = [['run_command', { command: `cat ${path}` }]];
    return {
      'from Enter to the end of the turn': await window.turn('Show the log', [{ calls }]),
      'from a click to the open card': await watch.click(
        vscode.panel.locator('.call [aria-expanded]'),
        { panel: '.result' },
      ),
      'from a click to all of it in an editor': await watch.click(
        window.button('Open the whole output'),
        { workbench: '.editor-instance .view-line', text: 'PASS' },
      ),
    };
  },
};

export const stop = {
  usual: 10,
  unit: 'KB streamed',
  async time(window, kilobytes) {
    const text = `${'A line of the answer.\n\n'.repeat(kilobytes * 44)}So far. `;
    const reply = { text, hold: new Promise(() => {}) };
    await window.send('Go on', [reply], { panel: '.markdown > :last-child', text: 'So far' });
    const stopped = { panel: '.turn-line', text: 'Stopped.' };
    return { 'from Escape to Stopped': await window.watch.press('Escape', stopped) };
  },
};
