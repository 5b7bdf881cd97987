import { execFile } from 'node:child_process';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { bundled } from '../../rigs/bundled.ts';
import { tempFolder } from '../../rigs/folders.ts';
import { CONFORMANCE } from '../../rigs/mcp-peer.ts';
import { peerPath } from './rig.ts';

const env = { ...process.env, NODE_COMPILE_CACHE: resolve(homedir(), 'compiled') };

/** All but auth/cross-app-access-complete-flow, an extension that needs a company's single sign-on. */
const SCENARIOS = `initialize tools_call elicitation-sep1034-client-defaults sse-retry
  auth/metadata-default auth/metadata-var1 auth/metadata-var2 auth/metadata-var3 auth/basic-cimd
  auth/scope-from-www-authenticate auth/scope-from-scopes-supported auth/scope-omitted-when-undefined
  auth/scope-step-up auth/scope-retry-limit auth/token-endpoint-auth-basic
  auth/token-endpoint-auth-post auth/token-endpoint-auth-none auth/pre-registration
  auth/2025-03-26-oauth-metadata-backcompat auth/2025-03-26-oauth-endpoint-fallback
  auth/resource-mismatch auth/offline-access-scope auth/offline-access-not-supported
  auth/client-credentials-jwt auth/client-credentials-basic`.split(/\s+/);

test.each(SCENARIOS)(
  'the official client scenario %s',
  async (scenario) => {
    const command = `"${process.execPath}" "${peerPath('conformance-client')}"`;
    const args = [bundled(CONFORMANCE), 'client', '--command', command, '--scenario', scenario];
    const { error, output } = await new Promise((done) => {
      execFile(process.execPath, args, { cwd: tempFolder(), env }, (error, ...streams) =>
        done({ error, output: streams.join('\n') }),
      );
    });
    expect(output).toMatch(/Passed: [1-9]\d*\/\d+, 0 failed, 0 warnings/);
    expect(error, output).toBeNull();
  },
  60_000,
);
