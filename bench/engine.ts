// The real engine on a scripted model.
import { createBelay } from '../src/belay.ts';
import { MODEL, startScriptedModel } from '../test/rigs/scripted-model.ts';
import { scratchFolder } from './measure.ts';

/** `world` may bring a home, a folder and a model. */
export async function benchEngine(more = {}, world = {}) {
  const { home = scratchFolder(), folder = scratchFolder() } = world;
  const model = world.model ?? (await startScriptedModel());
  const settings = () => ({ baseUrl: model.url, model: MODEL, maxRounds: 1000, ...more });
  const log = { info() {}, warn: console.warn, error: console.error };
  const belay = await createBelay({ home, folders: () => [folder], settings, log });
  const { conversations } = belay;

  /** Resolves to the turn's events, each with the time at which it came. */
  async function turn(id, replies, targets) {
    const events = [];
    const done = Promise.withResolvers();
    const { unfollow } = await conversations.follow(id, (event) => {
      events.push({ ...event, at: performance.now() });
      if (event.type === 'done') done.resolve();
    });
    model.requests.length = 0;
    model.script(...replies);
    await conversations.send(id, 'Task', { deliberate: true, targets });
    await done.promise;
    unfollow();
    return events;
  }

  async function close() {
    await belay.close();
    model.close();
  }

  return { belay, conversations, home, folder, model, turn, close };
}
