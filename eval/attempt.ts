// One try at one task: the real engine, a real folder or SSH host, and a careful user.
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join, sep } from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import { createBelay } from '../src/belay.ts';
import { NO_USAGE } from '../src/engine/conversation/usage.ts';
import { writeFiles } from '../test/rigs/folders.ts';
import { CODE_TASKS } from './code-tasks.ts';
import { HOST, SERVER_TASKS } from './server-tasks.ts';

const REJECTION = 'Only reading and editing the files of this task is allowed.';

/** Each with `versions`: the first to learn from, and the second to recall in. */
export const TASKS = Object.entries({ ...CODE_TASKS, ...SERVER_TASKS }).map(([name, make]) => {
  const onHost = name in SERVER_TASKS;
  const version = (index) => ({ ...make((...values) => values[index]), onHost });
  return { name, versions: [version(0), version(1)] };
});

function refill(folder, files) {
  mkdirSync(folder, { recursive: true });
  for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true });
  writeFiles(folder, files);
}

/** The host is this machine, so no command of the model's runs unless it reads or the task names it. */
export function isApproved({ proposal }, task, folder) {
  if (proposal.kind === 'command') {
    return proposal.hosts !== undefined && task.allowed?.test(proposal.command) === true;
  }
  const isChange = proposal.kind === 'edit' || proposal.kind === 'delete';
  return isChange && proposal.path.startsWith(folder + sep);
}

async function converse({ conversations, hosts }, task, folder) {
  const id = conversations.newId();
  const events = [];
  const done = Promise.withResolvers();
  await conversations.follow(id, (event) => {
    events.push(event);
    if (event.type === 'done') done.resolve();
    if (event.type !== 'approval') return;
    const approved = isApproved(event, task, folder);
    const answer = { approved, note: approved ? undefined : REJECTION };
    conversations.answer(id, event.seq, answer).catch(done.reject);
  });
  const targets = task.onHost ? await hosts.pick([HOST]) : [];
  await conversations.send(id, task.prompt, { targets });
  await done.promise;
  return events;
}

function answerIn(events) {
  const last = events.slice(events.findLastIndex(({ type }) => type === 'round'));
  return last.flatMap(({ type, text }) => (type === 'text' ? text : [])).join('');
}

/** `home` holds the memories. With `learns`, it waits for what the turn teaches. */
export async function attempt(task, { home, workspace, hostFolder, settings, learns }) {
  const folder = task.onHost ? hostFolder : workspace;
  refill(workspace, {});
  refill(folder, task.files);
  const belay = await createBelay({
    home,
    folders: () => [workspace],
    settings: () => ({ maxRounds: 12, ...settings }),
    ripgrep: async () => rgPath,
    log: { info() {}, warn: console.error, error: console.error },
  });
  try {
    const events = await converse(belay, task, folder);
    if (learns) await belay.memories.idle();
    const { input, output } = events.findLast(({ total }) => total)?.total ?? NO_USAGE;
    return {
      events,
      passed: task.check({ answer: answerIn(events), folder }),
      rounds: events.filter(({ type }) => type === 'reply').length,
      tokens: input + output,
      recalled: events.flatMap(({ type, items }) => (type === 'recall' ? items : [])).length,
    };
  } finally {
    await belay.close();
  }
}
