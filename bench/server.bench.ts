// Every route of `belay serve`, its A2A and `belay acp`, in a process that is up, at two sizes.
//   npm run bench server [WORD...]   only the cases whose line holds a word
import { a2aClient, acpClient, httpClient, USER } from './sizes/clients.ts';
import { compare, expectIn } from './sizes/compare.ts';
import * as stored from './sizes/stored.ts';
import { log, many } from './sizes/texts.ts';
import { TURNS, turnsThrough } from './sizes/turns.ts';

const AS_USER = { owner: `user:${USER}` };
const STREAMED = TURNS.filter(({ streamed }) => streamed);

const turnsOf = (connect, turns) =>
  turnsThrough(async (world) => (await connect(world)).send, turns);

/**
 * Makes cases for one kind of client. `ask(client, prepared, size)` is timed, and its text must
 * hold `shows`. `prepared` is what `setUp` gives, which with `anew` runs before each try.
 */
function requestsOf(connect) {
  return (name, { usual, setUp, anew }, shows, ask) => ({
    name,
    usual,
    async start(world, size) {
      const client = await connect(world);
      const prepare = async () => setUp?.(world, size, client);
      const once = anew ? undefined : await prepare();
      return {
        before: anew ? prepare : () => once,
        run: async (prepared) => expectIn(await ask(client, prepared, size), shows),
      };
    },
  });
}

const conversations = {
  usual: 100,
  setUp: (world, size) => stored.storeConversations(world, size),
};
const messages = { usual: 500, setUp: stored.storeConversation };
const memories = { usual: 100, setUp: stored.storeCrowd };
const rules = { usual: 50, setUp: stored.storeRules };
const anew = (input) => ({ ...input, anew: true });

const get = (path) => (client, id) => client.text(path.replace('ID', id));
const remove = (path) => (client, id) => client.text(path.replace('ID', id), { method: 'DELETE' });

async function replay({ request, readTurns }, id, size) {
  const frames = await readTurns(id, await request(`/conversations/${id}/events`), size / 4);
  return frames.findLast(({ event }) => event === 'user').data.text;
}

/** Resolves to the path of the whole output. */
async function printLog(world, lines, { begin, streamTurn }) {
  world.write({ 'app.log': `${log(lines)}结束` });
  world.model.script({ calls: [['run_command', { command: 'cat app.log' }]] }, { text: '完成' });
  const id = await begin();
  const frames = await streamTurn(id, { text: '看看日志' });
  return `/conversations/${id}/outputs/${frames.find(({ data }) => data.handle).data.handle}`;
}

/** A call is approved, the model's next reply hangs and is cancelled, and the turn goes on. */
async function approveCancelContinue(client, { world, id }, size) {
  const { request, text, readTurns, streamTurn } = client;
  const path = `/conversations/${id}`;
  const cancel = () => ({
    wait: text(`${path}/cancel`, { body: {} }),
    hold: new Promise(() => {}),
  });
  world.model.script({ calls: [['run_command', { command: `expr ${size}` }]] }, cancel);
  const stopped = await streamTurn(id, { text: '算一下' });
  world.model.script({ text: '完成' });
  await text(`${path}/continue`, { body: {} });
  const rest = await readTurns(id, await request(`${path}/events?after=${stopped.at(-1).id}`));
  return [...stopped, ...rest].map(({ data }) => data.reason ?? data.state ?? '').join(' ');
}

async function storeUnderAskRule(world, size) {
  world.configure({ permissions: { ask: ['expr *'] } });
  return { world, id: await stored.storeConversation(world, size) };
}

async function sendAtOnce({ send }, world, count) {
  world.model.script(...many(count, () => ({ text: '完成' })));
  const lane = async () => {
    for (let sent = 0; sent < count / 4; sent++) expectIn(await send({ prompt: '你好' }), '完成');
  };
  return (await Promise.all(many(4, lane))).join();
}

const route = requestsOf(httpClient);
const ROUTES = [
  route('GET /health', {}, '', get('/health')),
  route('GET /openapi.json', {}, 'sendMessage', get('/openapi.json')),
  route('GET /me', {}, USER, get('/me')),
  route('list: N conversations', conversations, '订单', get('/conversations')),
  route('read the last page: N messages', messages, '库存', get('/conversations/ID')),
  route('replay the stream: N messages', messages, '订单', replay),
  route('delete: N messages', anew(messages), '', remove('/conversations/ID')),
  route('read an output of N lines', { usual: 10_000, setUp: printLog }, '结束', get('ID')),
  route(
    'approve, cancel and continue: N messages',
    { usual: 500, setUp: storeUnderAskRule },
    'stopped',
    approveCancelContinue,
  ),
  route('N turns, four at a time', { usual: 8, setUp: (world) => world }, '', sendAtOnce),
  route('list N memories', memories, 'quokka', get('/memories')),
  route('forget one of N memories', anew(memories), '', remove('/memories/0')),
  route('list N rules', rules, 'target-49', get('/rules')),
  route('revoke one of N rules', anew(rules), '', (client, [id]) =>
    remove('/rules/ID')(client, id),
  ),
];

const method = requestsOf(a2aClient);
const listTasks = ({ call }, id) => call('ListTasks', { contextId: id, includeArtifacts: true });
const A2A_METHODS = [
  method('GetTask: N messages', messages, '库存', ({ call }, id) =>
    call('GetTask', { id: `${id}.1` }),
  ),
  method('ListTasks of one context: N messages', messages, '库存', listTasks),
  method('ListTasks: N conversations', conversations, '库存', (client) => listTasks(client)),
];

const editorMethod = requestsOf(acpClient);
const ACP_METHODS = [
  editorMethod('session/list: N conversations', conversations, '订单', async ({ call }) =>
    JSON.stringify(await call('session/list', {})),
  ),
  editorMethod(
    'session/load: N messages',
    messages,
    '库存',
    async ({ load }, id) => (await load(id)).said,
  ),
];

await compare('HTTP turns', turnsOf(httpClient), AS_USER);
await compare('HTTP routes', ROUTES, AS_USER);
await compare('A2A', [...turnsOf(a2aClient, STREAMED), ...A2A_METHODS], AS_USER);
await compare('ACP', [...turnsOf(acpClient, STREAMED), ...ACP_METHODS]);
