// Fills a store, far faster than turns would.
import { randomUUID } from 'node:crypto';
import { Store } from '../../src/engine/store/store.ts';
import { MODEL } from '../../test/rigs/scripted-model.ts';
import { crowd } from '../memory-crowd.ts';
import { many, prose, source } from './texts.ts';

async function withStore({ home, owner }, work) {
  const store = await Store.open(home);
  try {
    return await work(store.of(owner));
  } finally {
    await store.close();
  }
}

/** Four messages: a question, a call, its result and an answer. */
function turnEvents(n) {
  const total = { input: 0, output: 0, cached: 0 };
  const [call, path] = [`read_${n}`, `src/订单/${n}.ts`];
  const calls = [{ id: call, name: 'read_file', arguments: JSON.stringify({ path }) }];
  const rating = { level: 'safe', reason: { code: 'reads-workspace' } };
  return [
    { type: 'user', text: `为什么第 ${n} 笔订单失败了？ See the invoice code.` },
    { type: 'round', model: MODEL },
    { type: 'reply', calls, total },
    { type: 'rated', call, target: path, rating, decision: 'run', by: 'balanced' },
    { type: 'start', call, rating },
    { type: 'result', call, success: true, message: source(6) },
    { type: 'round', model: MODEL },
    { type: 'text', text: prose(300) },
    { type: 'reply', calls: [], total },
    { type: 'done', reason: 'finished' },
  ];
}

/** Resolves to their ids. */
export function storeConversations(world, count, messages = 8) {
  const bodies = many(messages / 4, turnEvents).flat();
  const events = bodies.map((body, index) => ({ seq: index + 1, at: Date.now(), ...body }));
  return withStore(world, async (store) => {
    const ids = many(count, () => randomUUID());
    for (const id of ids) {
      await store.create(id, world.folder, '订单为什么失败');
      const lease = await store.takeLease(id);
      await store.append(lease, events);
      await store.releaseLease(lease);
    }
    return ids;
  });
}

export async function storeConversation(world, messages) {
  return (await storeConversations(world, 1, messages))[0];
}

/** Their ids count from 0. */
export function storeMemories(world, memories) {
  const scope = { kind: 'workspace', folder: world.folder };
  return withStore(world, async (store) => {
    const rows = await store.memories.rows();
    for (const [at, { kind, text, topic = '' }] of memories.entries()) {
      const record = { worked: Number(kind === 'experience'), failed: 0 };
      const origin = { author: 'model', conversation: 'earlier', at: 0 };
      const memory = { id: String(at), kind, scope, topic, text, detail: {} };
      await rows.put({ ...memory, ...record, ...origin });
    }
  });
}

export const MEMORY = { kind: 'fact', text: '对账任务 quokka 每晚三点在 ledger-7 上运行。' };

/** `MEMORY` is the first of them. */
export function storeCrowd(world, count) {
  return storeMemories(world, [MEMORY, ...crowd(count - 1)]);
}

/** Resolves to their ids. */
export function storeRules(world, count) {
  const patterns = many(count, (n) => `make target-${n} *`);
  return withStore(world, async ({ rules }) => {
    await rules.add(world.folder, null, 'run_command', patterns);
    return (await rules.list(world.folder)).map(({ id }) => id);
  });
}
