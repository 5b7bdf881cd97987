// Whether a turn can teach anything. This much is loaded with the engine.
import { realCall } from '../conversation/calls.ts';
import type { Event, ToolCall } from '../conversation/events.ts';

export const COMMAND_TOOLS = ['run_command', 'ssh_execute'];
/** With the word for each in a list of steps. */
export const FILE_TOOLS = new Map([
  ['edit_file', 'edit'],
  ['write_file', 'edit'],
  ['move_file', 'move'],
  ['delete_file', 'delete'],
]);
/** A cheap first look, before the code that reads statements is loaded. */
export const MAY_STATE = /remember|in mind|forget|记住|记下|记一下|记得|記住|别忘|不要忘/i;

/** For a log that ends with a `done`. */
export function lastTurn(events: readonly Event[]): Event[] {
  const start = events.findLastIndex(({ type }, at) => type === 'done' && at < events.length - 1);
  return events.slice(start + 1);
}

/** The model's calls that run a command, change a file or use an outside tool. */
export function workingCalls(events: readonly Event[]): ToolCall[] {
  const own = events.findLast((event) => event.type === 'prefix')?.own ?? [];
  return lastTurn(events)
    .flatMap((event) => (event.type === 'reply' && !event.own ? event.calls.map(realCall) : []))
    .filter(
      ({ name }) => COMMAND_TOOLS.includes(name) || FILE_TOOLS.has(name) || !own.includes(name),
    );
}

export function mayTeach(events: readonly Event[]): boolean {
  const states = lastTurn(events).some(
    (event) => event.type === 'user' && MAY_STATE.test(event.text),
  );
  return states || workingCalls(events).length > 0;
}
