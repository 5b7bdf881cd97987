// VS Code with all of its own extensions and a freshly packaged Belay, for the benchmarks.
import { execFileSync } from 'node:child_process';
import { root } from '../../scripts/programs.mjs';
import { writeFiles } from '../../test/rigs/folders.ts';
import { MODEL, startScriptedModel } from '../../test/rigs/scripted-model.ts';
import { startVsCode } from '../../test/rigs/vscode.ts';
import { installProbe } from './extension-host.ts';
import { Stopwatch } from './stopwatch.ts';

/** Runs the parts that the command line names, or else all, in one window with `options`. */
export async function runParts(parts, run, options) {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
  if (!names.every((name) => name in parts)) {
    throw new Error(`The parts are: ${Object.keys(parts).join(', ')}.`);
  }
  execFileSync(process.execPath, ['scripts/tasks/package.ts'], {
    cwd: root,
    encoding: 'utf8',
    stdio: 'pipe',
  });
  const model = await startScriptedModel();
  const vscode = await startVsCode({ ...options, open: false });
  try {
    const window = new Window(vscode, model);
    await window.open();
    for (const name of names) await run(parts[name], window, name);
  } catch (error) {
    await vscode.screenshot('failed-bench');
    console.error(vscode.log());
    throw error;
  } finally {
    await vscode.close();
    model.close();
  }
}

class Window {
  constructor(vscode, model) {
    this.vscode = vscode;
    this.model = model;
    this.page = vscode.page;
    this.watch = new Stopwatch(vscode.page);
    this.composer = vscode.panel.locator('.composer textarea');
  }

  async open() {
    installProbe(this.vscode);
    this.configure();
    await this.vscode.open();
  }

  /** The context is so large that no summary takes a scripted reply. */
  configure(more) {
    const model = { provider: 'compatible', baseUrl: this.model.url, model: MODEL };
    const config = { ...model, contextTokens: 2_000_000, ...more };
    writeFiles(this.vscode.belayHome, { 'config.json': JSON.stringify(config) });
  }

  /** A new conversation in the panel, and no editor. */
  async clear() {
    await this.vscode.openPanel();
    if ((await this.page.locator('.tab').count()) > 0) {
      await this.vscode.command('View: Close All Editors');
    }
    await this.vscode.newConversation();
    await this.composer.fill('');
  }

  titleButton(name) {
    return this.page.locator('.part.sidebar').getByRole('button', { name }).first();
  }

  button(name) {
    return this.vscode.panel.getByRole('button', { name, exact: true }).last();
  }

  /** Sends a message that gets these replies. Resolves to the time from Enter to `sight`. */
  async send(text, replies, sight) {
    this.model.script(...replies);
    await this.composer.fill(text);
    return this.watch.press('Enter', sight);
  }

  /** The same, up to the end of the turn. */
  async turn(text, replies = []) {
    const answer = `Done with ${crypto.randomUUID()}.`;
    const ended = { panel: '.conversation:has(.codicon-refresh)', text: answer };
    return this.send(text, [...replies, { text: answer }], ended);
  }

  /** Finds a conversation in the history. Resolves to the time from the click on it to `sight`. */
  async reopen(title, sight) {
    await this.titleButton('History').click();
    return this.watch.click(this.vscode.panel.getByTitle(title, { exact: true }), sight);
  }
}
