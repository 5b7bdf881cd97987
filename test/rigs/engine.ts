// The real engine and store on a scripted model. Commands go to a recorder, never to a shell.
import { rgPath } from '@vscode/ripgrep';
import { expect, onTestFinished } from 'vitest';
import { createBelay } from '../../src/belay.ts';
import { builtInTools } from '../../src/engine/tools/built-in.ts';
import { tempFolder } from './folders.ts';
import { MODEL, startScriptedModel } from './scripted-model.ts';

export function recording(tool, commands) {
  if (tool.name !== 'run_command') return tool;
  const prepare = async (args, ...rest) => ({
    ...(await tool.prepare(args, ...rest)),
    async run() {
      commands.push(args.command);
      return { success: true, message: `ran ${args.command}` };
    },
  });
  return { ...tool, prepare };
}

/** One conversation, as a host sees it. */
async function watch(conversations, id) {
  const events = [];
  const page = await conversations.follow(id, (event) => events.push(event));
  events.push(...page.events);
  let read = 0;

  /** The next event of this type that `next` has not gone past. */
  async function next(type) {
    const find = () => events.findIndex((event, index) => index >= read && event.type === type);
    await expect.poll(find, { interval: 5, timeout: 25_000, message: type }).not.toBe(-1);
    const index = find();
    read = index + 1;
    return events[index];
  }

  return {
    id,
    events,
    next,
    all: (type) => events.filter((event) => event.type === type),
    send: (text, options) => conversations.send(id, text, options),
    stop: () => conversations.stop(id),
    continue: () => conversations.continue(id),
    resume: () => conversations.resume(id),
    answer: (approval, answer = { approved: true }, edited) =>
      conversations.answer(id, approval.seq, answer, edited),
    async turn(text, options) {
      await conversations.send(id, text, options);
      return next('done');
    },
  };
}

export async function startEngine({ files, settings, rules, tools = [], ...options } = {}) {
  const model = await startScriptedModel(rules);
  const home = tempFolder();
  const folder = tempFolder(files);
  const commands = [];
  const logged = [];
  const note = (message) => logged.push(String(message));
  onTestFinished(() => {
    model.close();
    if (!rules?.contextTokens) expect(model.refusals).toEqual([]);
  });

  /** Another window on the same store. */
  async function openWindow(overrides) {
    const belay = await createBelay({
      home,
      folders: () => [folder],
      settings: () => ({ baseUrl: model.url, model: MODEL, ...settings }),
      tools: [...builtInTools.map((tool) => recording(tool, commands)), ...tools],
      ripgrep: async () => rgPath,
      log: { info: () => {}, warn: note, error: note },
      ...options,
      ...overrides,
    });
    onTestFinished(() => belay.close());
    const { conversations } = belay;
    return { belay, conversations, open: (id = conversations.newId()) => watch(conversations, id) };
  }

  const window = await openWindow();
  return {
    ...window,
    chat: await window.open(),
    model,
    home,
    folder,
    commands,
    logged,
    openWindow,
  };
}

/** What the model was last told by each call, in order. */
export function toolMessages(model) {
  const { messages } = model.requests.at(-1);
  return messages.filter(({ role }) => role === 'tool').map(({ content }) => content);
}

export const lastMessage = (model) => model.requests.at(-1).messages.at(-1);
export const never = new Promise(() => {});
export const read = (path) => ['read_file', { path }];
export const command = (text) => ['run_command', { command: text }];
export const edit = (path, old, replacement) => [
  'edit_file',
  { path, edits: [{ old, new: replacement }] },
];
