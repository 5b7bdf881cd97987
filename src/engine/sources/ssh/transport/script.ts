// The shell code around a remote command.
//
// The login shell, whatever it is, only gets a fixed line that starts `sh`. That reads the script
// from its input, so nothing is quoted for fish or csh, and a script that is cut short does not
// run. Afterwards the input carries sudo's password, and its end means Stop.
import { randomBytes } from 'node:crypto';
import { UNATTENDED } from '../../shell/unattended.ts';

/**
 * Ends the tree of process $1: its descendants, its group and session, and on Linux whatever has
 * the mark $2 in its environment. It spares itself and its own ancestors.
 */
const REAPER = `
trap '' TERM
table() {
  if [ -r /proc/self/stat ]; then cat /proc/[0-9]*/stat | sed 's/ (.*) . / /'
  else ps -A -o pid= -o ppid= -o pgid=; fi
}
members() {
  grep -lsF "BELAY_COMMAND=$2" /proc/[0-9]*/environ | cut -d/ -f3
  table | awk -v root="$1" -v self=$$ '
    { parent[$1] = $2; if ($1 == root || $3 == root || $4 == root) inside[$1] = 1 }
    END {
      for (up = self; up in parent && !(up in spared); up = parent[up]) spared[up] = 1
      for (pid in parent) if (!(pid in spared))
        for (up = pid; up in parent && up + 0 > 1 && up != self; up = parent[up])
          if (up in inside) { print pid; break }
    }'
}
first=$(members "$@")
kill -s TERM -- "-$1" $first
sleep 1
kill -s KILL $first $(members "$@")
exit 0`;

/** Asks Belay through one named pipe, and gets the answer through another. It serves only sudo. */
const ASKPASS = `#!/bin/sh
[ "$1" = --probe ] && exit 0
[ -r /proc/$PPID/environ ] && exit 1
mkfifo "\${0%/*}/$$.answer" && exec 3<>"\${0%/*}/$$.answer" || exit 1
echo "belay-asks $PPID $$" >"\${0%/*}/questions"
IFS= read -r answer <&3
rm -f "\${0%/*}/$$.answer"
[ -n "$answer" ] && printf '%s\\n' "$answer"
`;

/** With DISPLAY set, sudo turns to SUDO_ASKPASS by itself. Its rewrite in Rust has to be told. */
const SUDO = `#!/bin/sh
case $1 in -S* | -n* | -A* | --stdin | --non-interactive) ;; *) set -- -A "$@" ;; esac
exec "$BELAY_SUDO" "$@"
`;

/**
 * Tries several places, since one may be full or forbid programs. printf must be a builtin, or the
 * password would show in the list of processes.
 */
const PREPARE_SUDO = `
BELAY_SUDO=$(command -v sudo) && [ "$(command -v printf)" = printf ] &&
for belay_base in "\${XDG_RUNTIME_DIR:-/dev/shm}" "\${TMPDIR:-/tmp}" "$HOME"; do
  belay_folder=$belay_base/.belay-$belay_mark
  mkdir -m 700 "$belay_folder" && mkfifo "$belay_folder/questions" &&
    printf %s ${quote(ASKPASS)} >"$belay_folder/askpass" &&
    printf %s ${quote(SUDO)} >"$belay_folder/sudo" &&
    chmod 700 "$belay_folder/askpass" "$belay_folder/sudo" &&
    "$belay_folder/askpass" --probe && break
  rm -rf "$belay_folder"
  belay_folder=
done
if [ -n "$belay_folder" ]; then
  cat <>"$belay_folder/questions" >&2 &
  belay_relay=$!
fi`;

/** Hands on answers until the input ends, and then ends the command. */
const WATCH = `
belay_tidy() {
  [ -n "$belay_folder" ] || return
  kill $belay_relay
  for belay_pipe in "$belay_folder"/*.answer; do
    [ -p "$belay_pipe" ] && echo 1<>"$belay_pipe"
  done
  rm -rf "$belay_folder"
}
exec 3<&0
{
  belay_answer=
  while IFS= read -r belay_line; do
    belay_answer=\${belay_line#* }
    belay_pipe=$belay_folder/\${belay_line%% *}.answer
    [ -p "$belay_pipe" ] && printf '%s\\n' "$belay_answer" 1<>"$belay_pipe"
  done
  trap '' TERM
  set -- sh -c ${quote(REAPER)} sh $$ $belay_mark
  if [ -n "$belay_answer" ]; then printf '%s\\n' "$belay_answer" | sudo -S "$@"
  else [ -n "$BELAY_SUDO" ] && sudo -n "$@"; fi || "$@"
  belay_tidy
} <&3 >/dev/null 2>&1 &
belay_watcher=$!
exec 3<&- </dev/null`;

const VARIABLES = Object.entries(UNATTENDED).map(([name, value]) => `${name}=${value}`);

/**
 * The end of the output is marked, since a background job may hold it open. When Belay stops
 * reading, the second `cat` keeps such a job from dying at its next line.
 */
const RUN = `
trap : TERM
{
  trap : TERM
  (
    export BELAY_COMMAND=$belay_mark ${VARIABLES.join(' ')}
    if [ -n "$belay_folder" ]; then
      export BELAY_SUDO SUDO_ASKPASS="$belay_folder/askpass" DISPLAY="$DISPLAY"
      export PATH="$belay_folder:$PATH"
    fi
    command -v bash >/dev/null && exec bash --norc -c -- "$belay_command" 2>&1
    exec sh -c -- "$belay_command" 2>&1
  )
  belay_code=$?
  while [ -n "$belay_linger" ] && sleep 1; do ls "$belay_folder"/*.answer >/dev/null || break; done
  kill $belay_watcher
  belay_tidy
  printf '\\036%s:%03d\\n' $belay_id $belay_code
} | {
  trap '' TERM
  exec 3<&0
  { cat || exec cat >/dev/null; } <&3 2>/dev/null &
}`;

/** A sudo in the background may ask only after the command has ended, and gets a moment for it. */
const BACKGROUND = /(?<![&|<>])&(?![&>])/;

/** A line of the error stream: the process of sudo, and of the helper that waits for the answer. */
export const QUESTION = /belay-asks (\d+) (\d+)$/;
/** The exit code that follows the end mark, with its line break. */
export const CODE_LENGTH = 4;

export interface Script {
  /** For the login shell. It means the same in all of them. */
  line: string;
  /** What `sh` prints when it is ready for `text`. All before it is the login shell's noise. */
  readyMark: string;
  text: string;
  endMark: string;
}

export function scriptFor(command: string, sudo: boolean): Script {
  const id = randomBytes(12).toString('hex');
  const text = `{ belay_id=${id}; belay_command=${quote(command)}
belay_mark=${randomBytes(12).toString('hex')} belay_folder= BELAY_SUDO=
belay_linger=${sudo && BACKGROUND.test(command) ? 'yes' : ''}
${sudo ? PREPARE_SUDO : ''}${WATCH}${RUN}
exit
}
`;
  return {
    line: `exec sh -c 'echo ${id}; exec sh'`,
    readyMark: `${id}\n`,
    text,
    endMark: `\x1e${id}:`,
  };
}

export function quote(text: string): string {
  return `'${text.replaceAll("'", `'\\''`)}'`;
}
