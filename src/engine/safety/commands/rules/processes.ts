import { runner } from '../guesses.ts';
import { kill, looksUpHosts, processIds, ps } from '../programs/system.ts';
import type { Rules } from '../rule.ts';
import { NUMBERS } from '../shell/values.ts';

export const PROCESSES: Rules = {
  ps: {
    flags: `* -o= -O= -p= -q= -u= -U= -g= -G= -C= -t= -s= --sort= --pid= --ppid= --user= --format=
      --group= --cols= --width=`,
    when: { '-E': 'reads-secrets' },
    check: ps,
  },
  pgrep: { flags: '* -u= -U= -P= -g= -d=', output: processIds },
  pidof: { flags: '*', prints: [NUMBERS, '-s -x'] },
  'pstree pwdx lslocks lsns lsipc ipcs systemd-cgls systemd-cgtop': 'only-reads',
  'top free uptime w vmstat iostat mpstat vm_stat slabtop numastat iotop': 'only-reads',
  pmap: { flags: '-x -X -d -q -p -A= --extended --device --quiet --show-path' },
  pidstat: {
    flags: '-d -H -h -I -l -R -r -s -t -U -u -v -w -C -G -p -T --human',
    when: { '-e': 'runs-code' },
  },
  lsof: {
    flags: `-a -b -n -P -l -t -w -R -U -V -N -X -i? -s? -F? -L? -K? -T? -g? -r? -p= -u= -c= -d=`,
    words: [[/^\+(?![Ddc]$|L\d*$)/, 'unknown-flag']],
    check: (call) => call.mentions(/@/) && looksUpHosts(call),
    output: (call) => (call.has('-t') && !call.has('-F') ? NUMBERS : undefined),
  },
  fuser: { flags: '-v -m -u -a -s -4 -6 -n=', when: { '-k --kill': 'stops-processes' } },
  sar: {
    flags: '-A -B -b -d -H -h -p -q -R -r -S -t -u -v -W -w -y -F -# -I -n -P -s -e -f -i --human',
    when: { '-o': 'changes-files' },
  },
  prlimit: { flags: '-p= --pid= --noheadings', wraps: 0 },
  'jps jstat': {
    flags: '-l -m -v -gc -gcutil -gccause -gccapacity -class -t',
    words: [[/[.@]|^[a-z]/i, 'connects']],
  },
  jstack: { flags: '-l' },
  'jcmd jmap jinfo gdb lldb perf bpftrace py-spy gcore': 'runs-code',

  kill: { parse: kill },
  'pkill killall skill': 'stops-processes',
  killall5: { does: 'breaks-system', about: '' },
  renice: 'changes-state',
  tmux: {
    about: '-V',
    subcommands: {
      'ls list-sessions list-windows list-panes': { flags: '-a', operands: ['runs-code'] },
      'new new-session new-window send send-keys run run-shell': 'hides-code',
    },
  },
  screen: {
    does: 'runs-code',
    flags: '-S=',
    when: { '-X': 'hides-code' },
    modes: { '-ls -list': {} },
    wraps: 0,
    launch: runner,
  },
};
