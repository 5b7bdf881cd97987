// What has happened in a conversation that could bring in a rule or a skill.
import { realCall } from '../conversation/calls.ts';
import type { Event, ToolCall } from '../conversation/events.ts';
import { absolutePath } from '../sources/files/locate.ts';

export const LOAD_SKILL = 'load_skill';
export const NEW_SKILLS = 'New skills, for load_skill:';

export interface News {
  /** The user's. */
  messages: string[];
  /** What calls on this machine have acted on, and the files that the user has attached. */
  paths: string[];
  /** The skills that the model has asked for, and has been promised. */
  requested: string[];
}

function argumentsOf(call: ToolCall | undefined): { cwd?: unknown; skillIds?: string[] } {
  try {
    return JSON.parse(call?.arguments ?? '{}') ?? {};
  } catch {
    return {};
  }
}

/** None for a name that fits several workspace folders. */
function resolved(path: unknown, folders: string[]): string[] {
  try {
    return typeof path === 'string' ? [absolutePath(path, folders)] : [];
  } catch {
    return [];
  }
}

/** In a round before the last, so that its rules have had their turn. */
export function wasTouchedBefore(path: string, events: Event[]): boolean {
  const round = events.findLastIndex(({ type }) => type === 'round');
  const turn = events.findLastIndex(({ type }) => type === 'done');
  return events
    .slice(turn + 1, round)
    .some((event) => event.type === 'rated' && event.target === path);
}

/** `events` must not start between a reply and its results. */
export function newsIn(events: Event[], folders: string[]): News {
  const news: News = { messages: [], paths: [], requested: [] };
  const calls = new Map<string, ToolCall>();
  for (const event of events) {
    if (event.type === 'user' && !event.compact) {
      news.messages.push(event.text);
      const files = (event.attached ?? []).map((each) => 'path' in each && each.path);
      news.paths.push(...files.flatMap((path) => resolved(path, folders)));
    } else if (event.type === 'reply') {
      for (const call of event.calls) calls.set(call.id, realCall(call));
    } else if (event.type === 'rated' && !event.hosts && event.decision !== 'refuse') {
      const call = calls.get(event.call);
      if (call?.name === 'run_command') {
        news.paths.push(...resolved(argumentsOf(call).cwd, folders));
      } else if (call?.name !== LOAD_SKILL) news.paths.push(event.target);
    } else if (event.type === 'result' && event.success) {
      const call = calls.get(event.call);
      if (call?.name === LOAD_SKILL) news.requested.push(...(argumentsOf(call).skillIds ?? []));
    }
  }
  return news;
}
