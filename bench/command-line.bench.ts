// Every command of the built command line, from its start to its exit, at two sizes.
//   npm run bench command-line [WORD...]   only the cases whose line holds a word
import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { compare, expectIn } from './sizes/compare.ts';
import * as sources from './sizes/sources.ts';
import * as stored from './sizes/stored.ts';
import { many } from './sizes/texts.ts';
import { turnsThrough } from './sizes/turns.ts';
import { CLI } from './sizes/world.ts';

/** Each try is a process of its own, with nothing to warm up. */
const OPTIONS = { runs: 2 };

/** Node's own flags, such as --cpu-prof, go on to it. Resolves to what it prints. */
async function belay({ folder, env }, args, input = '') {
  const options = { cwd: folder, env, maxBuffer: Infinity };
  const line = [...process.execArgv, CLI, ...args];
  const running = promisify(execFile)(process.execPath, line, options);
  running.child.stdin.end(input);
  return (await running).stdout;
}

/** The prompt is piped, since a long one does not fit an argument. */
function runIn(world) {
  return ({ prompt, hosts = [], conversation }) => {
    const resume = conversation ? ['--resume', conversation] : [];
    const picked = hosts.flatMap((host) => ['--host', host]);
    return belay(world, ['run', ...resume, ...picked], prompt);
  };
}

/** ID in `line` stands for what `setUp` gives. With `anew`, that runs before each try. */
function command(line, about, { usual, setUp, shows = '', input, anew }) {
  return {
    name: [line, about].filter(Boolean).join(': '),
    usual,
    async start(world, size) {
      const prepare = async () => setUp?.(world, size);
      const once = anew ? undefined : await prepare();
      return {
        before: anew ? prepare : () => once,
        async run(id) {
          const args = line.split(' ').map((word) => (word === 'ID' ? id : word));
          expectIn(await belay(world, args, input?.(size)), shows);
        },
      };
    },
  };
}

const conversations = { usual: 100, setUp: stored.storeConversations };
const messages = { usual: 500, setUp: stored.storeConversation };
const memories = { usual: 100, setUp: stored.storeCrowd, shows: stored.MEMORY.text };

function commandLines(count) {
  const line = (n) => `grep -rn "订单 ${n}" src | sort | head -${n} && git log -${n} > notes.txt`;
  return many(count, (n) => JSON.stringify({ command: line(n) })).join('\r\n');
}

function addProjectRules(world, count) {
  rmSync(join(world.home, 'trusted'), { recursive: true, force: true });
  const allow = many(count, (n) => `make target-${n} *`);
  world.write({ '.belay/config.json': JSON.stringify({ permissions: { allow } }) });
}

async function addEverything(world, count) {
  await stored.storeConversations(world, 10 * count);
  await sources.addApi(world, 10 * count, {});
  sources.addSkills(world, count);
  sources.addScripts(world, count);
  sources.addMcpServer(world, count);
}

function prepareDoctor(world, count) {
  world.model.script(...many(OPTIONS.runs, () => ({ calls: [['ping', {}]] })));
  return addEverything(world, count);
}

async function prepareCompaction(world, size) {
  world.model.script({ text: '订单的问题已经查明。' });
  return stored.storeConversation(world, size);
}

const COMMANDS = [
  command('--version', '', { shows: '.' }),
  command('run --resume ID --json /compact', 'N messages', {
    usual: 500,
    setUp: prepareCompaction,
    anew: true,
    shows: '已经查明',
  }),
  command('history', 'N conversations', { ...conversations, shows: '订单' }),
  command('history search 库存', 'N conversations', { ...conversations, shows: '库存' }),
  command('history search invoice', 'N conversations that are new', {
    ...conversations,
    anew: true,
    shows: 'invoice',
  }),
  command('history versions ID', 'N messages', { ...messages, shows: '订单' }),
  command('history export ID', 'N messages', { ...messages, shows: '第 124 笔' }),
  command('history delete ID', 'N messages', { ...messages, anew: true }),
  command('audit', 'N conversations', { ...conversations, shows: 'read_file' }),
  command('audit --csv 订单', 'N messages', { ...messages, shows: '订单/124.ts' }),
  command('memory', 'N memories', memories),
  command('memory search quokka', 'N memories', memories),
  command('memory edit 0 对账任务改到四点', 'N memories', { ...memories, shows: '' }),
  command('memory forget --all', 'N memories', { ...memories, anew: true, shows: '00' }),
  command('risk --json', 'N commands', { usual: 200, input: commandLines, shows: 'decision' }),
  command('permissions', 'N rules', { usual: 50, setUp: stored.storeRules, shows: 'target-49' }),
  command('trust', 'N rules', {
    usual: 50,
    setUp: addProjectRules,
    anew: true,
    shows: 'target-49',
  }),
  command('skills', 'N skills', { usual: 30, setUp: sources.addSkills, shows: 'release-29' }),
  command('tools', 'N scripts that are new', {
    usual: 5,
    setUp: sources.addScripts,
    anew: true,
    shows: 'double_4',
  }),
  command('tools --json', 'N of each kind of source', {
    usual: 10,
    setUp: addEverything,
    shows: 'get_thing99',
  }),
  command('doctor', 'N of each kind of source', {
    usual: 10,
    setUp: prepareDoctor,
    shows: 'tracker',
  }),
];

await compare('belay run', turnsThrough(runIn), OPTIONS);
await compare('belay', COMMANDS, OPTIONS);
