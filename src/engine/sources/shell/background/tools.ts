// Starting, reading and stopping a background command, as the model does it.
import * as z from 'zod';
import type { ToolResult } from '../../../conversation/events.ts';
import { defineTool, type Run, type ToolContext } from '../../../tools/tool.ts';
import type { Launch } from '../launch.ts';
import type { RunningCommand } from './command.ts';
import { GONE, stateOf } from './news.ts';

/** Long enough for most servers to fail on a busy port or a bad config. */
const START_MS = 2000;
const QUIET_SECONDS = 1;
const UNTIL_SECONDS = 30;
/** So that two empty reads report different running times, and do not count as a loop. */
const LEAST_WAIT_MS = 150;

const id = z.string().describe('As run_command gave it');

/** Returns with the first output. Stop ends the wait for that, and not the command. */
export async function startInBackground(
  launch: Launch,
  run: Run,
  { background, conversation }: ToolContext,
): Promise<ToolResult> {
  const command = await background.start(conversation, launch, run.signal);
  await command.linger(START_MS, run.signal);
  run.output(command.read().text);
  const { id, end } = command;
  if (end) {
    const data = { kind: 'command', exitCode: end.code } as const;
    return { success: end.code === 0, message: `[${stateOf(command)}]`, data };
  }
  const message = `[It goes on running with id ${id}, for read_background and stop_background.]`;
  return { success: true, message, data: { kind: 'background', id, running: true } };
}

/** Its new output, and then how it stands. */
function report(command: RunningCommand, run: Run, ...notes: string[]): ToolResult {
  const { text, isNews } = command.read();
  run.output(text);
  const words = [stateOf(command), ...notes, ...(text ? [] : ['No new output.'])];
  const data = { kind: 'background', id: command.id, running: !command.end } as const;
  return { success: true, message: `[${words.join(' ')}]`, ...(isNews && { data }) };
}

export const readBackground = defineTool({
  name: 'read_background',
  category: 'shell',
  risk: 'safe',
  undeclared: true,
  description: 'Read the output of a background command that is new since the last read.',
  parameters: z.strictObject({
    id,
    until: z.string().max(1000).optional().describe('Wait for this plain text in the new output'),
    timeout: z.number().positive().max(600).optional().describe('Seconds to wait; default 30'),
  }),
  async prepare({ id, until = '', timeout = until ? UNTIL_SECONDS : QUIET_SECONDS }, context) {
    const command = find(id, context);
    return {
      rating: { level: 'safe', reason: { code: 'reads-background' } },
      proposal: { kind: 'read', path: command.id },
      async run(run) {
        const ms = Math.max(timeout * 1000, LEAST_WAIT_MS);
        const came = await command.waitFor(until, ms, run.signal);
        const notes = until && !came ? [`${JSON.stringify(until)} has not come.`] : [];
        return report(command, run, ...notes);
      },
    };
  },
});

export const stopBackground = defineTool({
  name: 'stop_background',
  category: 'shell',
  risk: 'safe',
  undeclared: true,
  description: 'Stop a background command, such as a dev server, and all that it started.',
  parameters: z.strictObject({ id }),
  async prepare({ id }, context) {
    const command = find(id, context);
    const shown = JSON.stringify({ id, command: context.secrets.mask(command.command) });
    return {
      rating: { level: 'safe', reason: { code: 'stops-background' } },
      proposal: { kind: 'call', source: 'Belay', tool: 'stop_background', arguments: shown },
      async run(run) {
        await command.stop('agent');
        return report(command, run);
      },
    };
  },
});

function find(id: string, { background, conversation }: ToolContext): RunningCommand {
  const own = background.of(conversation);
  const found = own.find((each) => each.id === id.trim());
  if (found) return found;
  const running = own.filter(({ end }) => !end).map((each) => `\n${each.id}: ${each.command}`);
  const others = running.length > 0 ? ` These run now:${running.join('')}` : '';
  throw new Error(`Background command ${id} is gone, or never was. ${GONE}${others}`);
}
