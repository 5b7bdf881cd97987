import manifest from '../../package.json' with { type: 'json' };
import { errorText, type ProblemCode, toProblem } from '../engine/conversation/messages.ts';
import { visible } from '../engine/conversation/visible.ts';
import { EXIT, UsageError } from './exit.ts';

export const USAGE = `Usage: belay COMMAND

belay run [OPTIONS] PROMPT       Run one turn in the current folder. Piped input is added.
  --json                         Print each event as a line of JSON
  --mode MODE                    agent, or plan to only read and end with a plan
  --model NAME                   A name from "models", or a model of the configured service
  --reasoning EFFORT             default, off, on, low, medium or high
  --agent NAME                   Another agent answers: kiro, opencode, gemini, qwen, or one of "agents"
  --resume ID                    Go on with an earlier conversation
  --host HOST                    Let it reach an SSH host, a group, or a pattern such as "web-*"
  --safety MODE                  strict, balanced or permissive
  --allow PATTERN                Run what matches without asking, such as "npm test *"
  --trust                        Take the project's settings at their word, this once

belay risk COMMAND               Say what would become of a shell command, without running it
belay risk --json                The same for each line of {"command": ...} on standard input
                                 Both take --safety, --allow and --trust

belay doctor [--json]            Check the model, store, servers, hosts and config. Takes --host
belay tools [--json]             List the tools, with those of MCP servers. Takes --host, --trust
belay skills [--json]            List the skills and rules, and their mistakes. Takes --trust
belay permissions [--revoke ID]  List what runs unasked or is denied here, or revoke a rule
belay trust [--revoke]           Show the project's settings that need trust, and trust them

belay history                    List the conversations of this folder, newest first
belay history search WORD...     List those that hold every word
  --all  --json  --limit N
belay history versions ID        List the versions that rewinds and retries have made of one
belay history export ID          Print one as Markdown
belay history delete ID...       Delete them, with all their versions
  --forget                       Also forget what they have taught, without asking

belay memory                     List what Belay has learned for this folder, newest first
belay memory search WORD...      List those that hold every word
  --all  --json
belay memory edit ID TEXT        Reword one
belay memory forget ID...        Forget them, or with --all those of every folder
belay memory drafts [--json]     List the drafted skills that wait for your answer
belay memory show ID             Print one. In place of show, accept or decline answers it

belay audit [OPTIONS] [TEXT]     List the calls made in this folder, or those that hold TEXT
  --level LEVEL  --since DATE  --conversation ID  --all  --json  --csv

belay acp [OPTIONS]              Serve the agent to Zed, JetBrains and other editors, over stdio
                                 Takes --model, --safety, --allow and --trust

belay serve [OPTIONS]            Serve the agent to a team, over HTTP
  --config FILE                  Its settings. Without it, ~/.belay/server.json
  --port PORT                    Listen there, whatever they say

belay api login NAME             Give an API of "openapi" the secrets that it needs
belay mcp login NAME             Sign in to an MCP server, or give the secrets that it needs
belay mcp knowledge DIR          Serve a folder of Markdown to MCP clients, over stdio
belay mcp toolbox FILE           Serve the database and API tools that a YAML file describes
  --port PORT                    Serve Streamable HTTP instead, and print the URL
  --host ADDRESS                 Listen there, not on loopback. Needs BELAY_MCP_TOKEN
  --allow-host NAME              Another name that clients call the server by

The model comes from BELAY_BASE_URL, BELAY_MODEL and BELAY_API_KEY, or from ~/.belay/config.json.
Exit codes: 0 finished, 1 failed, 2 bad usage or config, 3 finished short.`;

const USAGE_PROBLEMS: ProblemCode[] = ['bad-config', 'no-such-host', 'too-many-hosts'];

type Command = (args: string[]) => Promise<number>;

export const COMMANDS = new Map<string, () => Promise<Command>>([
  ['run', async () => (await import('./run.ts')).run],
  ['risk', async () => (await import('./risk.ts')).risk],
  ['doctor', async () => (await import('./doctor.ts')).doctor],
  ['tools', async () => (await import('./tools.ts')).tools],
  ['skills', async () => (await import('./skills.ts')).skills],
  ['permissions', async () => (await import('./permissions.ts')).permissions],
  ['trust', async () => (await import('./trust.ts')).trust],
  ['history', async () => (await import('./history.ts')).history],
  ['memory', async () => (await import('./memory.ts')).memory],
  ['audit', async () => (await import('./audit.ts')).audit],
  ['acp', async () => (await import('./acp.ts')).acp],
  ['api', async () => (await import('./api.ts')).api],
  ['serve', async () => (await import('./serve.ts')).serve],
  ['mcp', async () => (await import('./mcp.ts')).mcp],
]);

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
  // A reader that has left, as `head` does, is no fault.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  try {
    const load = COMMANDS.get(name);
    if (!load) throw new UsageError(name ? `There is no command "${name}".` : 'Name a command.');
    return await (
      await load()
    )(args);
  } catch (error) {
    console.error(visible(errorText(error)));
    if (USAGE_PROBLEMS.includes(toProblem(error).code)) return EXIT.usage;
    if (!isUsageError(error)) return EXIT.failed;
    console.error('See belay --help.');
    return EXIT.usage;
  }
}
