// Belay as the official suite's client: it signs in when asked to, and calls every tool.
import { mkdtempSync } from 'node:fs';
import { createBelay } from '../../../../src/belay.ts';

const { MCP_CONFORMANCE_SCENARIO: scenario, MCP_CONFORMANCE_CONTEXT = '{}' } = process.env;
const given = JSON.parse(MCP_CONFORMANCE_CONTEXT);
const oauth = {
  clientId: given.client_id,
  clientSecret: given.client_secret,
  privateKey: given.private_key_pem,
  algorithm: given.signing_algorithm,
  grant: scenario.includes('client-credentials') ? 'client_credentials' : undefined,
  // The suite looks for this very id. Nobody fetches it.
  clientMetadataUrl: scenario.includes('cimd')
    ? 'https://conformance-test.local/client-metadata.json'
    : undefined,
};
const belay = await createBelay({
  home: mkdtempSync('home-'),
  folders: () => [],
  settings: () => ({ mcpServers: { peer: { url: process.argv.at(-1), oauth } } }),
  browser: { reach: async (url) => url, open: async (url) => void (await fetch(url)) },
  log: console,
});
const { mcp } = belay;
const run = { signal: new AbortController().signal, output() {}, form: async () => ({}) };

async function callAll() {
  const [{ tools }] = await mcp.list(belay.config(), run.signal);
  for (const tool of tools) {
    const args = tool.name === 'add_numbers' ? { a: 5, b: 3 } : {};
    console.log(await (await tool.prepare(args)).run(run));
  }
}

try {
  await mcp.restart('peer');
  await callAll();
  // As a user would, who gives up after the second time.
  for (let times = 0; times < 2 && mcp.states()[0].needsSignIn; times++) {
    await mcp.signIn('peer');
    await callAll();
  }
} finally {
  await belay.close();
}
