// The package's entry. What it promises is in api.ts.
import { type Belay, createBelay as createEngine } from '../belay.ts';
import { withAnySignal } from '../engine/signals.ts';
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
  /** By conversation. */
  const running = new Map<string, { turn: Promise<unknown>; stopping: AbortController }>();
  let closed: Promise<void> | undefined;

  async function close(): Promise<void> {
    for (const { stopping } of running.values()) stopping.abort();
    await Promise.allSettled([...running.values()].map(({ turn }) => turn));
    await engine.memories.idle();
    await engine.close();
  }

  return {
    async run(prompt, given = {}) {
      if (closed) throw new BelayError('closed', 'Belay is closed.');
      const { conversation = engine.conversations.newId() } = given;
      // It would join that turn, change its mode, and answer its approvals.
      if (running.has(conversation)) {
        throw new BelayError('busy', 'That conversation is in a turn.', conversation);
      }
      const stopping = new AbortController();
      const turn = withAnySignal([stopping.signal, given.signal], (signal) =>
        run(engine, conversation, prompt, { ...given, signal }),
      );
      running.set(conversation, { turn, stopping });
      return turn.finally(() => running.delete(conversation));
    },
    close: () => (closed ??= close()),
  };
};
