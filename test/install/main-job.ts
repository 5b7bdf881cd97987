// What every way of installing has to do: search, read, edit, run a command and use an MCP server.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { command, read, toolMessages } from '../rigs/engine.ts';
import { FIRST_TASK, FIX, FIXED_CART, FIXING_CALL } from '../rigs/first-task.ts';

export const PROJECT = {
  ...FIRST_TASK,
  'docs/prices.md': '# Prices\n\nA price is counted in cents.\n',
};

/** `belay` stands for the installed program, so that is both the client and the server. */
export const MCP_SERVERS = { docs: { command: 'belay', args: ['mcp', 'knowledge', 'docs'] } };

export const PROMPT = 'fix the failing test';
export const ANSWER = 'Both tests pass now.';

/** The edit and then the command need approval. */
export function scriptMainJob(model) {
  const calls = [
    ['search_files', { pattern: 'item\\.price' }],
    read('cart.js'),
    ['call_tool', { name: 'search_documentation', arguments: { query: 'price' } }],
    FIXING_CALL,
    command('node --test'),
  ];
  model.script(...calls.map((call) => ({ calls: [call] })), { text: ANSWER });
}

export function expectMainJobDone(model, folder) {
  const [found, source, documentation, , tests] = toolMessages(model);
  expect(found).toContain(FIX.old);
  expect(source).toContain('export function');
  expect(documentation).toContain('counted in cents');
  expect(tests).toContain('pass 2');
  expect(readFileSync(join(folder, 'cart.js'), 'utf8')).toBe(FIXED_CART);
  expect(model.refusals).toEqual([]);
}
