// A command's output reaches only a listener that was there before it began. So this runs in every
// window from the start, and imports nothing.
import * as vscode from 'vscode';

const KEPT_CHARACTERS = 64_000;
/** What a shell reports after Ctrl+C. */
const INTERRUPTED = 130;

export interface Run {
  execution: vscode.TerminalShellExecution;
  /** Its end, with escape codes. */
  output: string;
  isCut: boolean;
  hasEnded: boolean;
  exitCode?: number;
}

export interface TerminalLog extends vscode.Disposable {
  lastIn: WeakMap<vscode.Terminal, Run>;
  last?: Run;
  failed?: Run;
}

let inUse: TerminalLog | undefined;

/** Has the functions below read the log that the window's start has begun. */
export function useTerminalLog(log: TerminalLog): void {
  inUse = log;
}

function lastInActiveTerminal(): Run | undefined {
  const terminal = vscode.window.activeTerminal;
  return terminal && inUse?.lastIn.get(terminal);
}

/** In the active terminal, or else in any. */
export function lastRun(): Run | undefined {
  return lastInActiveTerminal() ?? inUse?.last;
}

export function isLastInActiveTerminal(run: Run): boolean {
  return lastInActiveTerminal() === run;
}

export function lastFailedRun(): Run | undefined {
  return inUse?.failed;
}

async function record(run: Run): Promise<void> {
  const stream = run.execution.read();
  // VS Code keeps all that a stream has given until its command ends, which a server's never does.
  const { _results: held } = stream as { _results?: string[] };
  let count = 0;
  for await (const data of stream) {
    if (held?.[count] === data) held[count++] = '';
    run.output += data;
    // Not at every chunk, since each cut copies the text.
    if (run.output.length < 2 * KEPT_CHARACTERS) continue;
    run.output = run.output.slice(-KEPT_CHARACTERS);
    run.isCut = true;
  }
}

export function listenToTerminals(): TerminalLog {
  const log: TerminalLog = { lastIn: new WeakMap(), dispose: () => listeners.dispose() };
  const runs = new WeakMap<vscode.TerminalShellExecution, Run>();
  const listeners = vscode.Disposable.from(
    vscode.window.onDidStartTerminalShellExecution(({ terminal, execution }) => {
      const run = { execution, output: '', isCut: false, hasEnded: false };
      log.last = run;
      log.lastIn.set(terminal, run);
      runs.set(execution, run);
      void record(run);
    }),
    vscode.window.onDidEndTerminalShellExecution(({ execution, exitCode }) => {
      const run = runs.get(execution);
      if (!run) return;
      run.hasEnded = true;
      run.exitCode = exitCode;
      if (exitCode && exitCode !== INTERRUPTED) log.failed = run;
    }),
  );
  return log;
}
