// Ends a command with everything that it started: on request, and when Belay itself ends.
import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';

const MARK = 'BELAY_COMMAND';
const POLL_MS = 1000;

/**
 * Waits for its input to close, which also happens when Belay is killed, and then ends the trees
 * on the last line. A tree is a process group, its descendants, and (on Linux) whatever has its mark
 * in the environment, which finds orphans that left the group.
 */
const REAPER = `
while read -r line; do trees=$line; done
[ -n "$trees" ] || exit 0
members() {
  for tree in $trees; do
    grep -lsF "${MARK}=\${tree#*:}" /proc/[0-9]*/environ | cut -d/ -f3
    group=\${tree%:*}
    [ -n "$group" ] || continue
    echo "-$group"
    ps -A -o pid= -o ppid= -o pgid= | awk -v root="$group" '
      { parent[$1] = $2; group[$1] = $3 }
      END {
        for (pid in parent)
          for (up = pid; up in parent && up + 0 > 1; up = parent[up])
            if (group[up] == root) { if (group[pid] != root) print pid; break }
      }'
  done
}
first=$(members)
kill -s TERM -- $first
sleep 1
kill -s KILL -- $first $(members)
`;

const watched = new Set<ProcessTree>();
/** One for all commands. */
let watcher: ChildProcess | undefined;

export class ProcessTree {
  readonly #mark = randomUUID();
  /** For the command's environment. */
  readonly variables = { [MARK]: this.#mark };
  #group: number | undefined;

  /** `leader` was started in a process group of its own. */
  watch(leader: number): void {
    this.#group = leader;
    watched.add(this);
    tellWatcher();
  }

  end(): void {
    if (process.platform !== 'win32') {
      startReaper().stdin?.end(`${this.entry()}\n`);
      return;
    }
    const args = ['/pid', String(this.#group), '/T', '/F'];
    spawn('taskkill', args, { stdio: 'ignore', windowsHide: true }).on('error', () => {});
  }

  /**
   * After the command has returned, its background jobs stay watched. A daemon, which has left both
   * the group and the output, is let go, as it would be by a terminal.
   */
  release(holdsOutput: () => boolean): void {
    // The number of an empty group may go to a stranger.
    if (this.#group && !groupExists(this.#group)) this.#group = undefined;
    if (this.#group || holdsOutput()) setTimeout(() => this.release(holdsOutput), POLL_MS).unref();
    else watched.delete(this);
    tellWatcher();
  }

  entry(): string {
    return `${this.#group ?? ''}:${this.#mark}`;
  }
}

function groupExists(group: number): boolean {
  try {
    return process.kill(-group, 0);
  } catch {
    return false;
  }
}

function tellWatcher(): void {
  if (process.platform === 'win32') return;
  watcher ??= startReaper().once('close', () => (watcher = undefined));
  watcher.stdin?.write(`${[...watched].map((tree) => tree.entry()).join(' ')}\n`);
}

function startReaper(): ChildProcess {
  const reaper = spawn('/bin/sh', ['-c', REAPER], {
    cwd: '/',
    env: { PATH: process.env.PATH },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  // A watcher that has died is replaced at the next command.
  reaper.on('error', () => {}).unref();
  reaper.stdin?.on('error', () => {});
  return reaper;
}
