// Times a gesture of the user's, up to the end of the first frame that shows its effect.
//
// A sight is `{ panel: selector }` or `{ workbench: selector }`, with the `text` that it must have.
import { setTimeout as sleep } from 'node:timers/promises';

/** On the clock that the browser shares. */
export const now = () => performance.timeOrigin + performance.now();

/** Runs in the workbench's page, from which code-server lets a script reach into the panel. */
function watchFor({ panel, workbench, text = '' }) {
  const inside = (parent, frame) => parent?.querySelector(frame)?.contentDocument;
  function isSeen() {
    const root = panel ? inside(inside(document, 'iframe.webview'), '#active-frame') : document;
    const found = [...(root?.querySelectorAll(panel ?? workbench) ?? [])];
    return found.some(
      (element) =>
        (element.value || element.textContent).includes(text) &&
        element.checkVisibility({ visibilityProperty: true }),
    );
  }
  const name = `${panel ?? workbench} with "${text}"`;
  if (isSeen()) throw new Error(`${name} is there before the gesture.`);

  const { promise, resolve, reject } = Promise.withResolvers();
  const timer = setTimeout(() => reject(new Error(`${name} did not come.`)), 30_000);
  function onFrame() {
    if (!isSeen()) return requestAnimationFrame(onFrame);
    clearTimeout(timer);
    // A task that is posted from here runs once the frame has been laid out and painted.
    const stop = () => resolve(performance.timeOrigin + performance.now());
    return scheduler.postTask(stop, { priority: 'user-blocking' });
  }
  requestAnimationFrame(onFrame);
  window.seenAt = promise;
}

export class Stopwatch {
  /** When the last gesture began. */
  startedAt;
  #page;

  constructor(page) {
    this.#page = page;
  }

  press(key, sight) {
    return this.#time(() => this.#page.keyboard.press(key), sight);
  }

  async click(target, sight) {
    await target.hover();
    // A person's hand rests a moment, in which the hover is drawn.
    await sleep(100);
    const { mouse } = this.#page;
    return this.#time(() => Promise.all([mouse.down(), mouse.up()]), sight);
  }

  async #time(gesture, sight) {
    await this.#page.evaluate(watchFor, sight);
    this.startedAt = now();
    await gesture();
    return (await this.#page.evaluate(() => window.seenAt)) - this.startedAt;
  }
}
