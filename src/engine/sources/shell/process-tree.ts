// Ends a command with everything that it started: on request, and when Belay itself ends.
import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';

const MARK = 'BELAY_COMMAND';
const HOST = randomUUID();
const POLL_MS = 1000;

/**
 * Waits for its input to close, which also happens when Belay is killed, and then ends processes.
 *
 * "trees GROUP:MARK..." replaces the list of trees. A tree is a process group, its descendants, and
 * on Linux whatever has the mark in its environment, which finds orphans that left the group.
 * "session ID" adds a command's session. On Linux that finds a quiet job in a group of its own.
 */
const REAPER = `
while read -r kind rest; do
  if [ "$kind" = trees ]; then trees=$rest; else sessions="$sessions $rest"; fi
done
marked() { grep -lsF "${MARK}=$1" /proc/[0-9]*/environ | cut -d/ -f3; }
members() {
  for pid in $(marked ${HOST}); do
    session=$(sed 's/.*) //' /proc/$pid/stat | cut -d' ' -f4)
    case "$sessions " in *" \${session:-none} "*) echo $pid ;; esac
  done
  for tree in $trees; do
    marked "\${tree#*:}"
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
[ -n "$first" ] || exit 0
kill -s TERM -- $first
sleep 1
kill -s KILL -- $first $(members)
`;

const watched = new Set<ProcessTree>();
/** One for all commands. */
let watcher: ChildProcess | undefined;

export class ProcessTree {
  readonly #mark = `${HOST}/${randomUUID()}`;
  /** For the command's environment. */
  readonly variables = { [MARK]: this.#mark };
  #group: number | undefined;

  /** `leader` was started in a process group of its own. */
  watch(leader: number): void {
    this.#group = leader;
    watched.add(this);
    tellWatcher(`session ${leader}\n`);
  }

  end(): void {
    if (process.platform !== 'win32') {
      startReaper().stdin?.end(treesLine([this]));
      return;
    }
    const args = ['/pid', String(this.#group), '/T', '/F'];
    spawn('taskkill', args, { stdio: 'ignore', windowsHide: true }).on('error', () => {});
  }

  /**
   * After the command has returned, its background jobs stay watched. A daemon, which has left both
   * the session and the output, is let go, as it would be by a terminal.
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

function treesLine(trees: ProcessTree[]): string {
  return `trees ${trees.map((tree) => tree.entry()).join(' ')}\n`;
}

function tellWatcher(news = ''): void {
  if (process.platform === 'win32') return;
  watcher ??= startReaper().once('close', () => (watcher = undefined));
  watcher.stdin?.write(news + treesLine([...watched]));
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
