// Pictures of one state at each width and in each theme, side by side, and what axe finds in it.
import { writeFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { root } from '../programs.mjs';
import { walk } from './keyboard.ts';

const FOLDER = join(root, 'test-results', 'tour');
const THEMES = ['light', 'dark', 'high-contrast'];
const WIDTHS = [250, 600];
const WINDOW_WIDTH = 1200;
/** The title bar and the status bar. */
const WINDOW_CHROME = 57;

/** The one in use comes first, which saves a switch. */
const startingAt = (all, first = all[0]) => [first, ...all.filter((each) => each !== first)];

export class Camera {
  #vscode;
  #language;
  #theme;
  #width;
  #rows = [];
  #notes = [];

  constructor(vscode, language) {
    this.#vscode = vscode;
    this.#language = language;
  }

  /**
   * Adds a row to the sheet, and returns the faults. `pose` brings back what a change of
   * theme undoes, such as a hover. `tab` is the frame of an editor tab, to take beside the sidebar.
   * With `takesTab`, the key does something else than move the focus, so it is not pressed.
   */
  async look({ height, pose, tab, takesTab }) {
    const { page } = this.#vscode;
    const frame = tab ?? this.#vscode.sidebar;
    await page.setViewportSize({ width: WINDOW_WIDTH, height: height + WINDOW_CHROME });
    const shots = new Map();
    const faults = [];
    for (const theme of startingAt(THEMES, this.#theme)) {
      if (theme !== this.#theme) await this.#vscode.setTheme(theme, frame);
      this.#theme = theme;
      for (const width of startingAt(WIDTHS, this.#width)) {
        await this.#vscode.setSidebarWidth(width);
        this.#width = width;
        await pose?.();
        await settle(frame);
        const clip = await page.locator(tab ? '.part.editor' : '.part.sidebar').boundingBox();
        shots.set(theme + width, await page.screenshot({ clip }));
      }
      const found = await this.#vscode.violations(frame, tab ? 'editor' : 'sideBar');
      faults.push(...found.map((line) => `${theme}: ${line}`));
    }
    this.#rows.push(WIDTHS.flatMap((width) => THEMES.map((theme) => shots.get(theme + width))));
    this.#notes.push(await frame.locator('main').ariaSnapshot());

    const stops = takesTab ? [] : await walk(page, frame);
    this.#notes.push(`Tab: ${stops.map(({ stop }) => stop).join(', ')}`);
    const unseen = stops.filter(({ isSeen }) => !isSeen);
    return [...faults, ...unseen.map(({ stop }) => `The focus cannot be seen on ${stop}.`)];
  }

  /** Writes the rows so far as one picture, and beside it what a screen reader is told. */
  async develop(name) {
    const path = join(FOLDER, `${name}-${this.#language}`);
    const image = (shot) => `<img src="data:image/png;base64,${shot.toString('base64')}">`;
    const rows = this.#rows.splice(0).map((shots) => `<div>${shots.map(image).join('')}</div>`);
    await mkdir(FOLDER, { recursive: true });
    writeFileSync(`${path}.txt`, this.#notes.splice(0).join('\n\n'));
    const page = await this.#vscode.page.context().newPage();
    await page.setViewportSize({ width: 100, height: 100 });
    await page.setContent(`<style>
      body { width: max-content; margin: 0; background: gray; }
      div { display: flex; gap: 4px; margin-bottom: 4px; }
    </style>${rows.join('')}`);
    await page.screenshot({ path: `${path}.png`, fullPage: true });
    await page.close();
  }
}

/** The list measures its rows in one frame, and places them in the next. */
function settle(frame) {
  return frame.locator('html').evaluate(async () => {
    for (let count = 0; count < 4; count++) await new Promise(requestAnimationFrame);
  });
}
