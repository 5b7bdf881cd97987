// What the log knows for certain about the work, in lists.
import { realCall } from '../conversation/calls.ts';
import { changesByFile, changesIn, idsIn } from '../conversation/changed-files.ts';
import type { Event } from '../conversation/events.ts';
import { hostsOf } from '../conversation/hosts.ts';
import type { Progress } from '../conversation/progress.ts';
import { rejectionsIn } from '../conversation/rejections.ts';
import { clipped } from './fit.ts';

const QUESTION_TOKENS = 40;

/** By their titles. None is empty. */
export function factsIn(events: Event[], progress: Progress): [string, string[]][] {
  return Object.entries({
    'Changed files': changedFiles(events),
    'Rejected by the user': rejectionsIn(events),
    Plan: planIn(events),
    'Running in the background': backgroundIn(events, progress),
    Hosts: hostsOf(progress.targets),
    'Answers to ask_user': answersIn(events),
  }).filter(([, lines]) => lines.length > 0);
}

function changedFiles(events: Event[]): string[] {
  const undone = new Set(events.flatMap((event) => (event.type === 'undone' ? idsIn(event) : [])));
  return changesByFile(changesIn(events).filter(({ id }) => !undone.has(id))).map(
    ({ status, host, label, from }) =>
      `${status} ${from ? `${from.label} to ` : ''}${label}${host ? ` on ${host}` : ''}`,
  );
}

function planIn(events: Event[]): string[] {
  const plans = events.flatMap((event) =>
    event.type === 'result' && event.data?.kind === 'plan' ? [event.data.steps] : [],
  );
  return (plans.at(-1) ?? []).map(({ text, done }) => `[${done ? 'x' : ' '}] ${text}`);
}

function backgroundIn(events: Event[], { background }: Progress): string[] {
  const targets = new Map<string, string>();
  const commands = new Map<string, string | undefined>();
  for (const event of events) {
    if (event.type === 'rated') targets.set(event.call, event.target);
    if (event.type !== 'result' || event.data?.kind !== 'background') continue;
    if (!commands.has(event.data.id)) commands.set(event.data.id, targets.get(event.call));
  }
  return [...background].map((id) => [id, commands.get(id)].filter(Boolean).join(': '));
}

function answersIn(events: Event[]): string[] {
  const questions = new Map<string, string>();
  return events.flatMap((event) => {
    for (const call of event.type === 'reply' ? event.calls.map(realCall) : []) {
      if (call.name === 'ask_user') questions.set(call.id, call.arguments);
    }
    if (event.type !== 'result' || !event.success || !questions.has(event.call)) return [];
    return `${clipped(questions.get(event.call)!, QUESTION_TOKENS)} ${event.message}`;
  });
}
