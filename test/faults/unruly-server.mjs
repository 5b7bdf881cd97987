// An MCP server whose tools misbehave as they are named. No SDK would let it.
import { once } from 'node:events';
import { createInterface } from 'node:readline';

const never = new Promise(() => {});
const write = (text) => process.stdout.write(text) || once(process.stdout, 'drain');

const TOOLS = {
  behave() {},
  stop_mid_line() {
    process.stdout.write('{"jsonrpc":"2.0","id":', () => process.exit(3));
    return never;
  },
  async endless_line() {
    for (;;) await write('x'.repeat(2 ** 20));
  },
  babble: () => write('a line of its log\n{"no":"message"}\n'.repeat(2000)),
};

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'unruly', version: '1' },
  }),
  'tools/list': () => ({
    tools: Object.keys(TOOLS).map((name) => ({ name, inputSchema: { type: 'object' } })),
  }),
  async 'tools/call'({ name }) {
    await TOOLS[name]();
    return { content: [{ type: 'text', text: 'done' }] };
  },
};

createInterface(process.stdin).on('line', async (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const answer = METHODS[method]
    ? { result: await METHODS[method](params) }
    : { error: { code: -32601, message: 'Method not found' } };
  await write(`${JSON.stringify({ jsonrpc: '2.0', id, ...answer })}\n`);
});
