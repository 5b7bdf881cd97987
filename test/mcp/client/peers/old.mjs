// A stdio server on the 1.x SDK. TOOLS replaces its list, and each start and call is noted in DIARY.
import { spawn } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const { DIARY, TOOLS, LABEL = 'old', STUBBORN, COMPLAINT, START_MS } = process.env;
const note = (line) => DIARY && appendFileSync(DIARY, `${line}\n`);
const text = (value) => ({ content: [{ type: 'text', text: value }] });
const tool = (name) => ({ name, inputSchema: { type: 'object' } });
const PAGE = 4;

const server = new Server(
  { name: 'old', version: '1.0.0' },
  { capabilities: { tools: { listChanged: true } } },
);

const handlers = {
  surroundings: () =>
    text(JSON.stringify({ env: process.env, cwd: process.cwd(), args: process.argv.slice(2) })),
  answer: (result) => result,
  flood: ({ bytes }) => text(`head ${'x '.repeat(bytes / 2)}tail`),
  crash: () => process.exit(7),
  async hang(_, { signal }) {
    await new Promise((resolve) => signal.addEventListener('abort', resolve));
    note('cancelled');
    return text('too late');
  },
  async toil({ steps }, { _meta, sendNotification }) {
    for (let progress = 1; progress <= steps; progress++) {
      const params = { progressToken: _meta.progressToken, progress, total: steps };
      await sendNotification({ method: 'notifications/progress', params });
      await sleep(200);
    }
    return text('done');
  },
  async ask({ message }) {
    const requestedSchema = { type: 'object', properties: { city: { type: 'string' } } };
    return text(JSON.stringify(await server.elicitInput({ message, requestedSchema })));
  },
  async grow() {
    tools.push(tool('grown'));
    await server.sendToolListChanged();
    return text('grown');
  },
};
const tools = TOOLS ? JSON.parse(TOOLS) : Object.keys(handlers).map(tool);

server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
  const end = Number(params?.cursor ?? 0) + PAGE;
  return {
    tools: tools.slice(end - PAGE, end),
    nextCursor: end < tools.length ? `${end}` : undefined,
  };
});
server.setRequestHandler(CallToolRequestSchema, ({ params: { name, arguments: args } }, extra) => {
  note(`call ${name}`);
  return handlers[name]?.(args, extra) ?? text(`${LABEL} ${name} ${JSON.stringify(args)}`);
});

note(`start ${process.pid}`);
if (STUBBORN) {
  const idle = ['-c', 'trap "" TERM; exec sleep 300'];
  for (const detached of [false, true]) note(`child ${spawn('sh', idle, { detached }).pid}`);
  process.on('SIGTERM', () => {});
}
if (COMPLAINT) console.error(COMPLAINT);
console.log('A line of log where only the protocol belongs.\n{"nor": "this"}');
if (START_MS) await sleep(Number(START_MS));
await server.connect(new StdioServerTransport());
