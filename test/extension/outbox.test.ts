import { expect, test } from 'vitest';
import { WindowMemory } from '../../src/extension/memory.ts';
import { holdOutgoing, recoverOutgoing } from '../../src/extension/panel/outbox.ts';
import { startEngine } from '../rigs/engine.ts';

function emptyMemory() {
  const values = new Map();
  return new WindowMemory({
    get: (key, initial) => values.get(key) ?? initial,
    update: (key, value) => values.set(key, value),
    keys: () => [...values.keys()],
  });
}

test('only what was never stored comes back, in order and to its own composer', async () => {
  const { chat, model, conversations } = await startEngine();
  model.script({ text: 'Done.' });
  await chat.turn('again', { idempotencyKey: 'stored' });

  const memory = emptyMemory();
  const chip = { source: { kind: 'diff' }, name: 'diff', label: 'diff' };
  memory.set('draft', 'typed since');
  memory.ofTab('a').set('shown', 'new');
  holdOutgoing(memory, { key: 'stored', conversation: chat.id, text: 'again', chips: [] });
  holdOutgoing(memory, { key: 'lost', conversation: chat.id, text: 'again', chips: [chip] });
  holdOutgoing(memory, { key: 'later', conversation: chat.id, text: 'and more', chips: [] });
  holdOutgoing(memory, { key: 'first', conversation: 'new', text: 'in a tab', chips: [] });
  await recoverOutgoing(memory, conversations);

  expect(memory.get('draft')).toBe('again\n\nand more\n\ntyped since');
  expect(memory.get('chips')).toEqual([chip]);
  expect(memory.ofTab('a').get('draft')).toBe('in a tab');
  expect(memory.get('outbox')).toEqual({});
});
