import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import * as z from 'zod';
import type { ToolResult } from '../../conversation/events.ts';
import { defineTool, type Run } from '../../tools/tool.ts';
import { folderAt } from '../files/locate.ts';
import { assessCommand } from './assess.ts';
import { startInBackground } from './background/tools.ts';
import type { Command, Exit } from './execute.ts';
import { checkCommand, DEFAULT_SECONDS, timeoutSeconds } from './limits.ts';
import { extendTail, NO_INPUT, wantedInput } from './unattended.ts';

const JOB_LEFT =
  'A job goes on, and its output is dropped. To read or stop one later, use "background": true.';
const MORE_TIME = 'Set a longer timeout or, for a server or watcher, "background": true.';

export const runCommand = defineTool({
  name: 'run_command',
  category: 'shell',
  risk: 'medium',
  description: 'Run a command in a fresh shell, with no terminal or input.',
  parameters: z.strictObject({
    command: z.string().describe('The whole command line, with its arguments'),
    cwd: z.string().optional().describe('Relative path; default "."'),
    timeout: timeoutSeconds,
    background: z.boolean().optional().describe('Only for a server or watcher, which never ends'),
  }),
  async prepare({ command, cwd: given, timeout: seconds = DEFAULT_SECONDS, background }, context) {
    const { folders, environment } = context;
    checkCommand(command);
    const cwd = given && given !== '.' ? folderAt(given, folders) : (folders[0] ?? homedir());
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
      throw new Error(`${cwd} is not a folder, so nothing ran. Try again without "cwd".`);
    }
    const assessed = await assessCommand(command, cwd, context.surroundings);
    const launch = { command, cwd, environment };
    if (!background) return { ...assessed, run: (run) => runToResult({ ...launch, seconds }, run) };

    context.background.assertRoom(context.conversation);
    return {
      ...assessed,
      proposal: { kind: 'command', command, cwd, background },
      run: (run) => startInBackground(launch, run, context),
    };
  },
});

async function runToResult(command: Command, run: Run): Promise<ToolResult> {
  let tail = '';
  const output = (text: string): void => {
    tail = extendTail(tail, text);
    run.output(text);
  };
  const { execute } = await import('./execute.ts');
  const exit = await execute(command, { ...run, output });
  const success = exit.code === 0 && !exit.cut;
  const notes = [ending(exit, command.seconds)];
  if (exit.background && !exit.cut) notes.push(JOB_LEFT);
  if (wantedInput(command.command, exit, tail)) notes.push(NO_INPUT);
  const exitCode = exit.cut ? undefined : exit.code;
  return { success, message: `[${notes.join(' ')}]`, data: { kind: 'command', exitCode } };
}

function ending({ cut, code, signal }: Exit, seconds: number): string {
  if (cut === 'stopped') return 'Stopped by the user.';
  if (cut === 'needs-terminal') return 'Ended, because an editor waited for keys.';
  if (cut === 'timed-out') return `Ended after ${seconds} s. ${MORE_TIME}`;
  return signal ? `Ended by ${signal}.` : `Exit code ${code}.`;
}
