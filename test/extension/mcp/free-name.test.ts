import { expect, test } from 'vitest';
import { freeName } from '../../../src/extension/mcp/free-name.ts';
import { startEngine } from '../../rigs/engine.ts';

const knowledge = (folder) => ({ command: 'belay', args: ['mcp', 'knowledge', folder] });

test('a preset replaces no other server, not even one that is switched off', async () => {
  const mcpServers = { docs: { ...knowledge('/a/docs'), disabled: true } };
  const { belay } = await startEngine({ settings: { mcpServers } });
  const nameFor = (folder) => freeName({ name: 'docs', entry: knowledge(folder) }, belay.config());
  expect(nameFor('/b/docs')).toBe('docs-2');
  expect(nameFor('/a/docs')).toBe('docs');
});
