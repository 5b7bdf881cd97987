import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { mcpPorts } from '../../src/extension/mcp/ports.ts';
import { test } from './harness.ts';

test("a sign-in's way back is one that the user's browser can reach", async () => {
  const own = 'http://127.0.0.1:4711/callback';
  const wayBack = await mcpPorts().browser.reach(own);
  // That is where code-server forwards a port of the remote side.
  if (vscode.env.remoteName) assert.match(wayBack, /\/proxy\/4711\//);
  else assert.equal(wayBack, own);
});
