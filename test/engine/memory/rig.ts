import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { builtInTools } from '../../../src/engine/tools/built-in.ts';
import { startEngine } from '../../rigs/engine.ts';

/** Runs nothing. A command in `outputs` prints that, and one in `failing` fails. */
function pretending(tool, { outputs, failing }) {
  if (tool.name !== 'run_command') return tool;
  const prepare = async (args, ...rest) => ({
    ...(await tool.prepare(args, ...rest)),
    run: async () => ({
      success: !failing.has(args.command),
      message: outputs[args.command] ?? '',
    }),
  });
  return { ...tool, prepare };
}

/** Adds to a window a user who begins a new conversation for each message, and approves. */
export async function withUser(window, model) {
  const { belay, conversations } = window;
  const book = await belay.memories.book();

  async function turn(
    text,
    calls = [],
    { answer = 'Done.', decide, chat: given, ...options } = {},
  ) {
    const chat = given ?? (await window.open());
    const { unfollow } = await conversations.follow(chat.id, (event) => {
      if (event.type === 'approval') void chat.answer(event, decide?.(event));
    });
    model.script(...calls.map((call) => ({ calls: [call] })), { text: answer });
    const done = await chat.turn(text, { deliberate: true, ...options });
    unfollow();
    return { chat, done };
  }

  async function work(...args) {
    const ended = await turn(...args);
    await belay.memories.idle();
    return ended;
  }

  return {
    ...window,
    book,
    turn,
    work,
    texts: async (kind) =>
      (await book.list())
        .filter((each) => each.kind === kind)
        .map(({ text }) => text)
        .sort(),
    /** What the model is reminded of for this message, without the dates. */
    async recalled(text, options) {
      const { chat } = await work(text, [], options);
      const since = chat.events.slice(chat.events.findLastIndex(({ type }) => type === 'user'));
      const items = since.flatMap((event) => (event.type === 'recall' ? event.items : []));
      return items.map((item) => item.text.replace(/ \([^(]*\)$/, ''));
    },
  };
}

export async function learningEngine(options = {}) {
  const shell = { outputs: {}, failing: new Set() };
  const engine = await startEngine(options);
  const tools = builtInTools.map((tool) => pretending(tool, shell));
  const another = async (overrides) =>
    withUser(await engine.openWindow({ tools, ...overrides }), engine.model);
  return { ...engine, ...shell, ...(await another()), another };
}

export function tamper(home, sql) {
  const database = new DatabaseSync(join(home, 'belay.db'));
  database.exec(sql);
  database.close();
}
