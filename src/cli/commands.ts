import manifest from '../../package.json' with { type: 'json' };
import { errorText } from '../engine/conversation/messages.ts';
import { EXIT, UsageError } from './exit.ts';
import { run } from './run.ts';

const USAGE = `Usage: belay run [--json] [--resume ID] PROMPT

Runs one turn in the current folder. Piped input is added to the prompt.

  --json       Print each event as a line of JSON
  --resume ID  Go on with an earlier conversation

The model comes from BELAY_BASE_URL, BELAY_MODEL and BELAY_API_KEY, or from ~/.belay/config.json.
Exit codes: 0 finished, 1 failed, 2 bad usage or config, 3 finished short.`;

const COMMANDS = new Map<string, (args: string[]) => Promise<number>>([['run', run]]);

function isUsageError(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return error instanceof UsageError || Boolean(code?.startsWith('ERR_PARSE_ARGS'));
}

function print(text: string): number {
  console.log(text);
  return EXIT.finished;
}

export async function runCli([name = '', ...args]: string[]): Promise<number> {
  if (name === '--version') return print(manifest.version);
  if ([name, args[0]].some((word) => word === '--help' || word === '-h')) return print(USAGE);
  try {
    const command = COMMANDS.get(name);
    if (!command) throw new UsageError(name ? `There is no command "${name}".` : 'Name a command.');
    return await command(args);
  } catch (error) {
    console.error(errorText(error));
    if (!isUsageError(error)) return EXIT.failed;
    console.error('See belay --help.');
    return EXIT.usage;
  }
}
