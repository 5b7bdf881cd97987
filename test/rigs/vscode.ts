// Real VS Code (code-server) in Chromium, with the packaged belay.vsix and a throw-away home.
// Starting takes some seconds, so share one per test file:
//
//   beforeAll(async () => (vscode = await startVsCode({ files, model })));
//   afterAll(() => vscode?.close());
import { globSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import axe from 'axe-core';
import { chromium as playwright } from 'playwright-core';
import { chromium, root } from '../../scripts/programs.mjs';
import { writeFiles } from './folders.ts';
import { MODEL } from './scripted-model.ts';
import { installLanguage, translator } from './vscode-language.ts';
import { BROWSER_CACHE, installExtension, startServer, usualPort } from './vscode-server.ts';

export const QUIET_SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.view.alwaysShowHeaderActions': true,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  // Without a GPU, whatever moves or blinks keeps a core busy.
  'workbench.reduceMotion': 'on',
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'files.autoSave': 'off',
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'telemetry.telemetryLevel': 'off',
  'extensions.ignoreRecommendations': true,
  'typescript.disableAutomaticTypeAcquisition': true,
  'json.schemaDownload.enable': false,
  'npm.fetchOnlinePackageInfo': false,
};

const IN_A_VIEW = '[src*="purpose=webviewView"]';

const THEMES = {
  light: 'Light Modern',
  dark: 'Dark Modern',
  'high-contrast': 'Dark High Contrast',
};

/**
 * Options, all optional:
 * - `files`: the workspace, as `{ path: content }`
 * - `model`: a scripted model to use, in place of the first-run set-up
 * - `config`: more for Belay's config.json, beside that model
 * - `settings`: VS Code's user settings
 * - `builtIn`: of VS Code's own extensions, only themes, common grammars and these are there
 * - `language`: 'zh-cn' starts VS Code in Chinese. The helpers still take English, as `t` does
 * - `env`: more environment variables for VS Code
 * - `workspaceTrust`: true has VS Code ask whether the folder is trusted
 * - `forwardsPorts`: true lets the browser reach the remote side's ports through VS Code
 * - `viewport`: the window's `{ width, height }`
 * - `browserFlags`: more for Chromium, which overrule the rig's own
 * - `vsix`: the package to install, or false for none
 * - `open`: false leaves it to the caller to `open()` a window
 */
export async function startVsCode(options = {}) {
  const vscode = new VsCode(options);
  try {
    await vscode.start();
  } catch (error) {
    await vscode.close();
    throw error;
  }
  return vscode;
}

class VsCode {
  folder = realpathSync(mkdtempSync(join(tmpdir(), 'belay-vscode-')));
  workspace = join(this.folder, 'project');
  home = join(this.folder, 'home');
  belayHome = join(this.home, '.belay');
  /** Playwright's page. A restart makes a new one. */
  page;
  /** One of Belay's strings as this window shows it: `vscode.t('Run in {0}:', folder)`. */
  t;
  #options;
  #settings = {};
  #server;
  #browser;
  #query;

  constructor(options) {
    this.#options = options;
    this.t = translator(options.language);
  }

  async start() {
    const { files = {}, model, settings, vsix = join(root, 'belay.vsix') } = this.#options;
    mkdirSync(this.workspace);
    writeFiles(this.workspace, files);
    const config = {
      provider: 'compatible',
      baseUrl: model?.url,
      model: MODEL,
      ...this.#options.config,
    };
    mkdirSync(this.home);
    if (model) writeFiles(this.belayHome, { 'config.json': JSON.stringify(config) });
    this.setSettings({ ...QUIET_SETTINGS, ...settings });
    if (vsix) await installExtension(this.folder, vsix);
    if (this.#options.language) installLanguage(this.folder, this.#options.language);
    await this.#launch(await usualPort());
    if (this.#options.open !== false) await this.open();
  }

  async #launch(port) {
    const { viewport = { width: 1400, height: 900 }, browserFlags = [] } = this.#options;
    this.#server = await startServer(this.folder, { ...this.#options, port });
    // The browser's profile holds VS Code's window state and secrets, so it outlives a restart.
    this.#browser = await playwright.launchPersistentContext(join(this.folder, 'browser'), {
      executablePath: chromium(),
      viewport,
      reducedMotion: 'reduce',
      permissions: ['clipboard-read', 'clipboard-write'],
      args: [
        '--disable-gpu',
        `--disk-cache-dir=${BROWSER_CACHE}`,
        '--no-proxy-server',
        '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
        ...browserFlags,
      ],
    });
    this.#browser.setDefaultTimeout(30_000);
    this.page = this.#browser.pages()[0];
    this.page.on('dialog', (dialog) => dialog.accept());
  }

  get authority() {
    return `127.0.0.1:${this.#server.port}`;
  }

  /** Opens `{ folder }`, `{ workspace }` (a .code-workspace file) or `{ ew: true }` (no folder). */
  async open(query = { folder: this.workspace }) {
    this.#query = query;
    await this.page.goto(`http://${this.authority}/?${new URLSearchParams(query)}`);
    await this.#ready();
  }

  async #ready() {
    const awaited = this.#options.vsix === false ? this.page.locator('.statusbar') : this.viewIcon;
    await awaited.waitFor({ timeout: 90_000 });
  }

  /** "Developer: Reload Window". */
  async reload() {
    await this.#leavePage();
    await this.#ready();
  }

  async #leavePage() {
    await Promise.all([this.page.waitForEvent('load'), this.command('Developer: Reload Window')]);
  }

  /** Ends the browser, kills the server and its extension hosts, and starts them all again. */
  async restart() {
    // As closing a desktop window does, this has VS Code save the window's state.
    await this.#leavePage();
    await this.#stop();
    await this.#launch(this.#server.port);
    await this.open(this.#query);
  }

  /** The activity bar's icon, with the badge. */
  get viewIcon() {
    return this.page.locator('.activitybar .action-item', {
      has: this.page.locator('a[aria-label^="Belay"]'),
    });
  }

  /** The frame of the webview that the CSS `filter` picks. */
  webview(filter = '') {
    return this.page.frameLocator(`iframe.webview${filter}`).frameLocator('#active-frame');
  }

  /** The panel, while it is the only webview. */
  get panel() {
    return this.webview();
  }

  /** The panel in the sidebar, though a tab has a webview too. */
  get sidebar() {
    return this.webview(IN_A_VIEW);
  }

  /** The webview in an editor's tab. */
  get tab() {
    return this.webview(`:not(${IN_A_VIEW})`);
  }

  get approvalCard() {
    return this.panel.getByRole('group', { name: this.t('Approval') });
  }

  /** VS Code's modal dialog. */
  get dialog() {
    return this.page.locator('.monaco-dialog-box');
  }

  /** Presses its button, and waits until it has gone, though another may follow. */
  async answerDialog(name) {
    const button = await this.dialog
      .getByRole('button', { name: this.t(name), exact: true })
      .elementHandle();
    await button.click();
    await button.waitForElementState('hidden');
  }

  get notifications() {
    return this.page.locator('.notifications-toasts .notification-list-item');
  }

  get quickInput() {
    return this.page.locator('.quick-input-widget');
  }

  /** The tab of a waiting edit's diff. */
  get diffTab() {
    return this.page.locator('.tab', { hasText: this.t('{0} (proposed)', '') });
  }

  /** The editable side of that diff. */
  get proposed() {
    return this.page.locator('.monaco-editor[data-uri^="belay-proposal:"]');
  }

  /** A button in an editor's title bar, by the start of its label. */
  titleButton(label) {
    return this.page.locator(`.editor-actions a[aria-label^="${this.t(label)}"]`).first();
  }

  /** Waits for this text in the panel. */
  shows(text) {
    return this.panel.getByText(this.t(text)).first().waitFor();
  }

  /** Types into the quick input that has this title, and presses Enter. */
  async enter(title, text) {
    await this.quickInput.locator('.quick-input-title', { hasText: this.t(title) }).waitFor();
    await this.quickInput.locator('.quick-input-box input').fill(text);
    await this.page.keyboard.press('Enter');
  }

  /** Presses Ctrl+K, and then this key. */
  async chord(key) {
    await this.page.keyboard.press('Control+k');
    await this.page.locator('.statusbar').getByText('Waiting for second key').waitFor();
    await this.page.keyboard.press(key);
  }

  async newConversation() {
    const body = this.panel.locator('body');
    // One empty conversation looks like another, so wait for the message that ends the change.
    await body.evaluate(() => {
      window.isNew = new Promise((resolve) => {
        addEventListener('message', ({ data }) => data.type === 'focus' && resolve());
      });
    });
    await this.page.getByRole('button', { name: this.t('New Conversation') }).click();
    await body.evaluate(() => window.isNew);
    await this.panel.locator('.welcome').waitFor();
  }

  /** Not after a reload: VS Code brings the view back by itself, and the click could close it. */
  async openPanel() {
    if ((await this.viewIcon.getAttribute('aria-selected')) !== 'true') await this.viewIcon.click();
    await this.panel.locator('#root > *').first().waitFor({ state: 'attached' });
    return this.panel;
  }

  /** Types a message into the panel and sends it. */
  async send(text) {
    const box = this.panel.locator('textarea').last();
    await box.fill(text);
    await box.press('Enter');
  }

  /** Runs a command by its whole title in the palette, such as "Belay: New Conversation". */
  async command(english) {
    const title = english.replace(/(?<=^Belay: ).*/, (name) => this.t(name));
    // After a restart VS Code draws Belay's icon from its cache, before it knows the commands.
    // An open palette never learns of them.
    for (let attempt = 1; attempt <= 10; attempt++) {
      if (await this.quickInput.isVisible()) await this.page.keyboard.press('Escape');
      await this.#quickOpen(`>${title}`);
      try {
        await this.#item(title).waitFor({ timeout: 3000 });
        break;
      } catch {
        // If it is never offered, `pick` says so.
      }
    }
    await this.pick(title);
  }

  async openFile(name) {
    await this.#quickOpen(join(this.workspace, name));
    await this.pick(name.split('/').at(-1));
    await this.page.locator(`.monaco-editor.focused[data-uri$="${encodeURI(name)}"]`).waitFor();
  }

  async #quickOpen(text) {
    // A click, because a key pressed inside a webview reaches the workbench only later.
    const input = this.quickInput.locator('input[type=text]');
    // The panel may still be taking the focus for the last command, which closes the box again.
    for (let attempt = 1; ; attempt++) {
      if (!(await input.isVisible()) || attempt === 1) {
        await this.page.locator('.command-center-center').click();
      }
      try {
        return await input.fill(text, { timeout: 3000 });
      } catch (error) {
        if (attempt === 5) throw error;
      }
    }
  }

  /** Chooses the quick pick's item with this label. */
  async pick(label) {
    await this.#item(this.t(label)).click();
  }

  #item(label) {
    const whole = new RegExp(`^${label.replace(/\W/g, '\\$&')}$`);
    const name = this.page.locator('.label-name', { hasText: whole });
    return this.quickInput.locator('.monaco-list-row', { has: name }).first();
  }

  /** Adds to the user's settings. VS Code notices a moment later, so wait for the effect. */
  setSettings(settings) {
    Object.assign(this.#settings, settings);
    writeFiles(this.folder, { 'data/User/settings.json': JSON.stringify(this.#settings) });
  }

  /** 'light', 'dark' or 'high-contrast'. It waits for `frame` to show it. */
  async setTheme(kind, frame = this.panel) {
    await this.command('Preferences: Color Theme');
    await this.quickInput.getByPlaceholder('Select Color Theme').fill(THEMES[kind]);
    await this.pick(THEMES[kind]);
    await frame.locator(`body[data-vscode-theme-name="${THEMES[kind]}"]`).waitFor();
  }

  /**
   * What axe-core finds wrong with the panel as it is now, a line for each element. For a webview
   * in a tab, give its frame and 'editor'.
   */
  async violations(frame = this.panel, behind = 'sideBar') {
    // A webview is transparent, and axe would take what shows through it for white.
    await frame.locator('html').evaluate((html, colour) => {
      html.style.backgroundColor = colour;
    }, `var(--vscode-${behind}-background)`);
    const page = await (await frame.locator('html').elementHandle()).ownerFrame();
    if (await page.evaluate('!window.axe')) await page.evaluate(axe.source);
    const { violations } = await page.evaluate(
      'axe.run({ resultTypes: ["violations"], preload: false })',
    );
    return violations.flatMap(({ id, nodes }) =>
      nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
    );
  }

  async setSidebarWidth(width) {
    const box = await this.page.locator('.part.sidebar').boundingBox();
    const y = box.y + 10;
    await this.page.mouse.move(box.x + box.width, y);
    await this.page.mouse.down();
    await this.page.mouse.move(box.x + width, y, { steps: 4 });
    await this.page.mouse.up();
  }

  write(files) {
    writeFiles(this.workspace, files);
  }

  read(name, encoding = 'utf8') {
    return readFileSync(join(this.workspace, name), encoding);
  }

  /** Belay's output channel, from every window so far. */
  log() {
    const files = globSync(join(this.folder, 'data/logs/**/Belay.log'));
    return files.map((file) => readFileSync(file, 'utf8')).join('');
  }

  /** Saves test-results/NAME.png. */
  screenshot(name) {
    const path = join(root, 'test-results', `${name}.png`);
    return this.page.screenshot({ path, animations: 'disabled' });
  }

  async #stop() {
    await this.#browser?.close();
    await this.#server?.stop();
  }

  async close() {
    await this.#stop();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
