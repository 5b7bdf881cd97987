// The turns that every interface is timed on. `setUp(world, size)` gives a turn:
//   rounds   the calls of each reply before the answer, or a function from the request to them
//   told     what the model's last request must hold
//   prompt, answer, hosts
//   before   runs before each try, and may give the id of a conversation to go on with
// A case that is `streamed` tries the protocol itself, so A2A and ACP are timed on it too.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeFiles } from '../../test/rigs/folders.ts';
import { asksForSummary } from '../../test/rigs/long-task.ts';
import { expectIn } from './compare.ts';
import * as sources from './sources.ts';
import { MEMORY, storeConversation, storeCrowd } from './stored.ts';
import { filesOf, log, many, prose, source, sourceLine } from './texts.ts';

const FILE = 'src/订单.ts';
const read = (path) => ['read_file', { path }];
const command = (text, more) => ['run_command', { command: text, ...more }];
const further = (name, args) => ['call_tool', { name, arguments: args }];
const oneCall = (call, told) => ({ rounds: [[call]], told });

function writeSources(world, count) {
  const files = filesOf(count, (n) => [`src/${n % 100}/${n}.ts`, `${source(20)}// 文件 ${n}`]);
  world.write(files);
  return Object.keys(files);
}

function editing(world, lines, changed) {
  const edits = changed.map((n) => ({ old: sourceLine(n), new: `${sourceLine(n)}，已核对` }));
  const before = () => world.write({ [FILE]: source(lines) });
  return { before, rounds: [[read(FILE)], [['edit_file', { path: FILE, edits }]]], told: 'Edited' };
}

const MESSAGES = [
  { name: 'a short question and answer', streamed: true, setUp: () => ({}) },
  {
    name: 'an answer of N characters',
    usual: 20_000,
    streamed: true,
    setUp: (_, size) => ({ answer: prose(size) }),
  },
  {
    name: 'a prompt with a log of N lines',
    usual: 800,
    streamed: true,
    setUp: (_, size) => ({ prompt: `${log(size)}不要改代码。`, told: '不要改代码' }),
  },
  {
    name: 'one more turn after N messages',
    usual: 500,
    streamed: true,
    async setUp(world, size) {
      const id = await storeConversation(world, size);
      return { before: () => id, told: '第 0 笔订单失败' };
    },
  },
  {
    name: 'a turn that must first compact N messages',
    usual: 500,
    setUp(world, size) {
      world.configure({ contextTokens: 16_000 });
      return { before: () => storeConversation(world, size), told: 'were summed up' };
    },
  },
];

const FILES = [
  {
    name: 'read a file of N lines',
    usual: 10_000,
    setUp(world, size) {
      world.write({ [FILE]: source(size) });
      return oneCall(['read_file', { path: FILE, offset: size - 100 }], sourceLine(size - 50));
    },
  },
  {
    name: 'edit a line in a file of N lines',
    usual: 2000,
    streamed: true,
    setUp: (world, size) => editing(world, size, [size / 2]),
  },
  {
    name: 'edit N places in a file of 5,000 lines',
    usual: 20,
    setUp: (world, size) =>
      editing(
        world,
        5000,
        many(size, (n) => 20 * n),
      ),
  },
  {
    name: 'write a file of N lines',
    usual: 500,
    streamed: true,
    setUp: (world, size) => ({
      ...oneCall(['write_file', { path: FILE, content: source(size) }], 'Created'),
      before: () => rmSync(join(world.folder, FILE), { force: true }),
    }),
  },
  {
    name: 'move, then delete a folder of N files',
    usual: 20,
    setUp: (world, size) => ({
      before: () => void writeSources(world, size),
      rounds: [
        [further('move_file', { path: 'src', to: '旧' })],
        [further('delete_file', { path: '旧' })],
      ],
      told: 'Deleted',
    }),
  },
  {
    name: 'list and search N files',
    usual: 500,
    setUp(world, size) {
      writeSources(world, size);
      const calls = [
        ['list_files', {}],
        ['search_files', { pattern: '第 7 笔订单' }],
      ];
      return { rounds: [calls], told: `${size} matches` };
    },
  },
  {
    name: 'N reads in one round',
    usual: 10,
    streamed: true,
    setUp: (world, size) => ({
      rounds: [writeSources(world, size).map(read)],
      told: `文件 ${size - 1}`,
    }),
  },
  {
    name: 'N rounds with a read each',
    usual: 20,
    setUp: (world, size) => ({
      rounds: writeSources(world, size).map((path) => [read(path)]),
      told: `文件 ${size - 1}`,
    }),
  },
];

const OUTPUTS = [
  {
    name: 'a command that prints N lines',
    usual: 10_000,
    streamed: true,
    setUp(world, size) {
      world.write({ 'app.log': `${log(size)}结束` });
      return oneCall(command('cat app.log'), '结束');
    },
  },
  {
    name: 'the same, and analyze_output on its N lines',
    usual: 10_000,
    setUp(world, size) {
      world.write({ 'app.log': `${log(size / 2)}ERROR 账本已锁定\r\n${log(size / 2)}` });
      const analyze = ({ messages }) => {
        const [handle] = /out-\w+/.exec(messages.at(-1).content);
        return [['analyze_output', { handle }]];
      };
      return { rounds: [[command('cat app.log')], analyze], told: '账本已锁定' };
    },
  },
  {
    name: 'a background command that prints N lines',
    usual: 1000,
    setUp(world, size) {
      world.write({ 'app.log': `${log(size)}服务就绪\r\n` });
      const wait = ({ messages }) => {
        const [id] = /bg-\w+/.exec(messages.at(-1).content);
        return [further('read_background', { id, until: '服务就绪' })];
      };
      return { rounds: [[command('cat app.log', { background: true })], wait], told: '服务就绪' };
    },
  },
  {
    name: 'fetch a page of N paragraphs',
    usual: 500,
    async setUp(world, size) {
      const paragraph = (n) => `<div><p>第 ${n} 段，见 <a href="/${n}">the notes</a>。</p></div>`;
      const page = `<html><body>${many(size, paragraph).join('')}</body></html>`;
      const url = await sources.addSite(world, 'text/html; charset=utf-8', page);
      world.configure({ permissions: { allow: ['fetch_url *'] } });
      return oneCall(further('fetch_url', { url }), '第 0 段');
    },
  },
];

const GUIDANCE = [
  {
    name: 'load one of N skills',
    usual: 30,
    setUp(world, size) {
      sources.addSkills(world, size);
      return { prompt: '/release-7 现在发布', told: '第 3 步' };
    },
  },
  {
    name: 'read a file that one of N rules is for',
    usual: 20,
    setUp(world, size) {
      sources.addRules(world, size);
      world.write({ 'src/area-7/a.ts': source(20) });
      return oneCall(read('src/area-7/a.ts'), '区域 7 的金额');
    },
  },
  {
    name: 'recall one of N memories',
    usual: 100,
    async setUp(world, size) {
      await storeCrowd(world, size);
      return { prompt: 'quokka 对账任务在哪里运行？', told: MEMORY.text };
    },
  },
  {
    name: 'delegate to N sub-agents',
    usual: 2,
    setUp: (_, size) => ({
      rounds: [
        many(size, (n) => further('delegate', { task: `检查服务 ${n}` })),
        ...many(size, () => []),
      ],
      told: '完成',
    }),
  },
];

const OUTSIDE_TOOLS = [
  {
    name: 'MCP: find and call one of N tools',
    usual: 20,
    setUp(world, size) {
      sources.addMcpServer(world, size);
      const find = ['find_tools', { query: 'list tickets' }];
      return { rounds: [[find], [further('list_ticket', { id: '7' })]], told: 'old list_ticket' };
    },
  },
  {
    name: 'OpenAPI: call one of N operations',
    usual: 100,
    async setUp(world, size) {
      await sources.addApi(world, size, { state: '已发货' });
      return oneCall(further('get_thing7', { id: '7' }), '已发货');
    },
  },
  {
    name: 'OpenAPI: an answer of N records',
    usual: 1000,
    async setUp(world, size) {
      const records = many(size, (id) => ({ id, state: '已发货', note: sourceLine(id) }));
      await sources.addApi(world, 10, records);
      return oneCall(further('get_thing7', {}), '已发货');
    },
  },
  {
    name: 'call one of N scripts',
    usual: 5,
    setUp(world, size) {
      sources.addScripts(world, size);
      return oneCall(further('double_3', { n: 21 }), 'doubled to 42');
    },
  },
  {
    name: 'knowledge: search N pages',
    usual: 100,
    setUp(world, size) {
      sources.addKnowledge(world, size);
      return oneCall(further('search_documentation', { query: '部署 service77' }), '77.md');
    },
  },
  {
    name: 'toolbox: a page of N rows',
    usual: 10_000,
    setUp(world, size) {
      sources.addToolbox(world, size);
      return oneCall(further('list_sites', { page: 2 }), '储能站');
    },
  },
  {
    name: 'SSH: a command on N hosts',
    usual: 2,
    async setUp(world, size) {
      await sources.addHosts(world, size);
      const call = ['ssh_execute', { hosts: ['*'], command: 'expr 7000 + 77' }];
      return { ...oneCall(call, '7077'), hosts: ['web-*'] };
    },
  },
  {
    name: 'SSH: read a file of N lines',
    usual: 10_000,
    async setUp(world, size) {
      const [{ alias, folder }] = await sources.addHosts(world, 1);
      writeFiles(folder, { [FILE]: source(size) });
      const call = ['read_file', { host: alias, path: join(folder, FILE) }];
      return { ...oneCall(call, sourceLine(7)), hosts: [alias] };
    },
  },
];

export const TURNS = [...MESSAGES, ...FILES, ...OUTPUTS, ...GUIDANCE, ...OUTSIDE_TOOLS];

function script(model, rounds, answer) {
  const left = [...rounds];
  function reply(request) {
    model.script(reply);
    if (asksForSummary(request)) return { text: prose(500) };
    const round = left.shift() ?? [];
    const calls = typeof round === 'function' ? round(request) : round;
    return calls.length > 0 ? { calls } : { text: answer };
  }
  model.clear();
  model.requests.length = 0;
  model.script(reply);
}

/**
 * Makes cases for `compare`. `connect(world)` starts an interface, and gives a function that
 * sends it `{ prompt, hosts, conversation }` and resolves to the text of the answer.
 */
export function turnsThrough(connect, turns = TURNS) {
  return turns.map(({ name, usual, setUp }) => ({
    name,
    usual,
    async start(world, size) {
      const turn = await setUp(world, size);
      const { prompt = '看看这个', answer = '完成', rounds = [], told = '', hosts } = turn;
      const send = await connect(world);
      return {
        before() {
          script(world.model, rounds, answer);
          return turn.before?.();
        },
        async run(conversation) {
          expectIn(await send({ prompt, hosts, conversation }), answer);
          const { messages } = world.model.requests.at(-1);
          expectIn(messages.map(({ content }) => content).join('\n'), told);
        },
      };
    },
  }));
}
