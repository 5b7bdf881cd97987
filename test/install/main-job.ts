// What every way of installing has to do: search, read, edit, run a command and use an MCP server.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { root } from '../../scripts/programs.mjs';
import { command, edit, read, toolMessages } from '../rigs/engine.ts';

const EXAMPLE = join(root, 'examples', 'first-task');
const FAULTY = 'sum += item.price;';
const MENDED = 'sum += item.price * item.quantity;';

export const PROJECT = {
  ...Object.fromEntries(
    readdirSync(EXAMPLE).map((name) => [name, readFileSync(join(EXAMPLE, name), 'utf8')]),
  ),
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
    edit('cart.js', FAULTY, MENDED),
    command('node --test'),
  ];
  model.script(...calls.map((call) => ({ calls: [call] })), { text: ANSWER });
}

export function expectMainJobDone(model, folder) {
  const [found, source, documentation, , tests] = toolMessages(model);
  expect(found).toContain(FAULTY);
  expect(source).toContain('export function');
  expect(documentation).toContain('counted in cents');
  expect(tests).toContain('pass 2');
  expect(readFileSync(join(folder, 'cart.js'), 'utf8')).toBe(
    PROJECT['cart.js'].replace(FAULTY, MENDED),
  );
  expect(model.refusals).toEqual([]);
}
