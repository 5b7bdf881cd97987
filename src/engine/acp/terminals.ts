// `terminal/*`. A terminal is a call of `run_command`, and lasts no longer than its prompt.
import { homedir } from 'node:os';
import type * as acp from '@agentclientprotocol/sdk';
import { anySignal } from '../signals.ts';
import { folderAt } from '../sources/files/locate.ts';
import type { Outcome } from '../tools/outcome.ts';
import type { Action, Run, Tool } from '../tools/tool.ts';
import { objectionToMasks, withoutSecrets } from './masking.ts';
import type { Desk } from './desk.ts';
import { type Runner, runWhole } from './grant.ts';
import type { Permissions } from './permissions.ts';
import { type Command, commandOf, quoted } from './reported.ts';
import type { Reports } from './reports.ts';

const MAX_OUTPUT_BYTES = 2 ** 20;
/** The longest that `run_command` allows. The agent has its own, shorter limit. */
const MAX_SECONDS = 3600;

interface Terminal {
  output: string;
  truncated: boolean;
  limit: number;
  kill: AbortController;
  exited: PromiseWithResolvers<acp.TerminalExitStatus>;
  exitStatus?: acp.TerminalExitStatus;
}

/** All that would run as one line, variables too, since that is what is rated and shown. */
function lineOf({ command, args = [], env = [] }: acp.CreateTerminalRequest): string {
  const exports = env.map(({ name, value }) => {
    if (!/^[a-z_]\w*$/i.test(name)) throw new Error(`"${name}" is no name for a variable.`);
    return `export ${name}=${quoted(value)}; `;
  });
  // Without arguments, agents mean a line for the shell.
  return exports.join('') + (args.length > 0 ? [command, ...args].map(quoted).join(' ') : command);
}

export function preparingCommand(desk: Desk): Tool['prepare'] {
  return async (args, ...rest) => {
    const tool = desk.tool('run_command');
    if (!tool) throw new Error('Commands are switched off.');
    const { secrets } = desk.pipeline.context;
    const { command, cwd } = args as Command;
    const action = await tool.prepare({ command, cwd, timeout: MAX_SECONDS }, ...rest);
    const rating = withoutSecrets(action.rating, command, secrets);
    return { ...action, rating, holdsSecret: secrets.find(command).length > 0 };
  };
}

/** Keeps the end, cut between characters. */
function trim(terminal: Terminal): void {
  const bytes = Buffer.from(terminal.output);
  if (bytes.length <= terminal.limit) return;
  terminal.truncated = true;
  terminal.output = bytes
    .subarray(bytes.length - terminal.limit)
    .toString()
    .replace(/^\uFFFD+/, '');
}

export class Terminals {
  readonly #desk: Desk;
  readonly #reports: Reports;
  readonly #permissions: Permissions;
  readonly #byId = new Map<string, Terminal>();
  #made = 0;

  constructor(desk: Desk, reports: Reports, permissions: Permissions) {
    this.#desk = desk;
    this.#reports = reports;
    this.#permissions = permissions;
  }

  /** Answers once the command has started. */
  async create(request: acp.CreateTerminalRequest): Promise<acp.CreateTerminalResponse> {
    const { folders } = this.#desk.pipeline.context;
    const command = lineOf(request);
    const cwd = request.cwd ? folderAt(request.cwd, folders) : (folders[0] ?? homedir());
    const limit = Math.min(request.outputByteLimit ?? Infinity, MAX_OUTPUT_BYTES);
    const exited = Promise.withResolvers<acp.TerminalExitStatus>();
    const terminal = { output: '', truncated: false, limit, kill: new AbortController(), exited };
    const started = Promise.withResolvers<undefined>();
    const run: Runner = (action, given) => {
      started.resolve(undefined);
      return this.#run(terminal, action, given, command);
    };
    const runAllowed = this.#permissions.takeCommand(command, cwd);
    const ended = runAllowed ? runAllowed(run) : this.#submit({ command, cwd }, run);
    const denial = await Promise.race([started.promise, ended]);
    if (denial) throw new Error(denial.message);
    const terminalId = `terminal_${++this.#made}`;
    this.#byId.set(terminalId, terminal);
    return { terminalId };
  }

  async output({ terminalId }: acp.TerminalOutputRequest): Promise<acp.TerminalOutputResponse> {
    const terminal = this.#get(terminalId);
    trim(terminal);
    const { output, truncated, exitStatus } = terminal;
    return { output, truncated, exitStatus };
  }

  async waitForExit(request: acp.WaitForTerminalExitRequest): Promise<acp.TerminalExitStatus> {
    return this.#get(request.terminalId).exited.promise;
  }

  async kill({ terminalId }: acp.KillTerminalRequest): Promise<acp.KillTerminalResponse> {
    const { kill, exited } = this.#get(terminalId);
    kill.abort();
    await exited.promise;
    return {};
  }

  async release(request: acp.ReleaseTerminalRequest): Promise<acp.ReleaseTerminalResponse> {
    await this.kill(request);
    this.#byId.delete(request.terminalId);
    return {};
  }

  #get(id: string): Terminal {
    const terminal = this.#byId.get(id);
    if (!terminal) throw new Error(`There is no terminal ${id}. Each ends with its prompt.`);
    return terminal;
  }

  #submit(args: Command, run: Runner): Promise<Outcome> {
    const prepare: Tool['prepare'] = async (...given) => {
      const objection = objectionToMasks(args.command, this.#desk.pipeline.context.secrets);
      if (objection) throw new Error(objection);
      const action = await preparingCommand(this.#desk)(...given);
      return { ...action, run: (each) => run(action, each) };
    };
    return this.#reports.serve(
      { name: 'run_command', args, prepare },
      (call) => commandOf(call)?.command === args.command,
    );
  }

  async #run(terminal: Terminal, action: Action, run: Run, asked: string): Promise<Outcome> {
    const masking = this.#desk.pipeline.context.secrets.stream((text) => {
      terminal.output += text;
      if (terminal.output.length > 2 * MAX_OUTPUT_BYTES) trim(terminal);
    });
    const { proposal } = action;
    if (proposal.kind === 'command' && proposal.command !== asked) {
      masking.write(`[The user changed the command to: ${proposal.command}]\n`);
    }
    const output = (text: string): void => {
      masking.write(text);
      run.output(text);
    };
    const killed = terminal.kill.signal;
    let exitCode: number | undefined;
    try {
      const signal = anySignal([run.signal, killed]);
      const outcome = await runWhole(action, { ...run, output, signal });
      exitCode = outcome.success ? 0 : undefined;
      if (outcome.data?.kind === 'command') ({ exitCode } = outcome.data);
      const isKilled = killed.aborted && exitCode === undefined;
      return isKilled ? { ...outcome, message: '[Ended by the agent.]' } : outcome;
    } finally {
      masking.end();
      terminal.exitStatus = exitCode === undefined ? { signal: 'SIGTERM' } : { exitCode };
      terminal.exited.resolve(terminal.exitStatus);
    }
  }
}
