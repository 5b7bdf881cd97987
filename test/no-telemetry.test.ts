import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { offering } from './mcp/client/rig.ts';
import { cliProject } from './rigs/cli.ts';
import { tempFolder, writeFiles } from './rigs/folders.ts';

/** Notes each look at the place where another extension would have put its tracer. */
const WATCHER = `
  const path = require('node:path').join(__dirname, 'looks');
  require('node:fs').appendFileSync(path, '');
  Object.defineProperty(globalThis, Symbol.for('opentelemetry.js.api.1'), {
    get: () => void require('node:fs').appendFileSync(path, 'looked '),
  });`;

test('the bundle looks for no tracer to report to', async () => {
  const watching = tempFolder({ 'watcher.cjs': WATCHER });
  const { home, run } = await cliProject();
  const server = offering(['lookup']);
  server.env.NODE_OPTIONS = '';
  writeFiles(home, { 'config.json': JSON.stringify({ mcpServers: { server } }) });
  const env = { NODE_OPTIONS: `--require "${join(watching, 'watcher.cjs')}"` };
  expect((await run(['tools'], { env })).stdout).toContain('lookup');
  expect(readFileSync(join(watching, 'looks'), 'utf8')).toBe('');
});
