// The package's entry. What it promises is in api.ts.
import { type Belay, createBelay as createEngine } from '../belay.ts';
import type * as api from './api.ts';
import { BelayError, published } from './error.ts';
import { engineOptions } from './options.ts';
import { run } from './run.ts';

export { BelayError };

export const defineTool: typeof api.defineTool = (tool) => tool;

async function openEngine(options: api.BelayOptions): Promise<Belay> {
  const engine = await createEngine(engineOptions(options));
  try {
    const key = typeof options.model === 'object' && options.model.apiKey;
    if (key) engine.secrets.hold(key);
    // A mistake in the options shows now, and not at the first turn.
    engine.config();
    return engine;
  } catch (error) {
    await engine.close();
    throw error;
  }
}

export const createBelay: typeof api.createBelay = async (options = {}) => {
  const engine = await openEngine(options).catch((error: unknown) => {
    throw published(error);
  });
  const running = new Map<Promise<unknown>, AbortController>();
  let closed: Promise<void> | undefined;

  async function close(): Promise<void> {
    for (const stopping of running.values()) stopping.abort();
    await Promise.allSettled(running.keys());
    await engine.memories.idle();
    await engine.close();
  }

  return {
    async run(prompt, given = {}) {
      if (closed) throw new BelayError('closed', 'Belay is closed.');
      const stopping = new AbortController();
      const signal = AbortSignal.any([stopping.signal, given.signal ?? []].flat());
      const turn = run(engine, prompt, { ...given, signal });
      running.set(turn, stopping);
      return turn.finally(() => running.delete(turn));
    },
    close: () => (closed ??= close()),
  };
};
