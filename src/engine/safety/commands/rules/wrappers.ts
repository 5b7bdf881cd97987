// Programs that run another command, which is then rated as a part of its own.
import {
  commandOrScript,
  env,
  runInShell,
  shell,
  ssh,
  su,
  sudo,
  watch,
  xargs,
} from '../programs/wrappers.ts';
import type { Rules } from '../rule.ts';

const SHELL_FLAGS = '-c -e -u -x -v -l -n -s -o= --login --norc --noprofile';

export const WRAPPERS: Rules = {
  'sh bash dash ash': { flags: SHELL_FLAGS, wraps: 0, launch: shell },
  // Read as bash, their scripts prove nothing harmless. What they show to be worse still counts.
  'zsh ksh mksh fish csh tcsh': { does: 'runs-code', flags: SHELL_FLAGS, wraps: 0, launch: shell },
  'pwsh powershell cmd wsl osascript expect': 'hides-code',

  'sudo doas pkexec run0': {
    does: 'elevates',
    flags: `-n -E -H -S -k -b -i -s -e -l -v -u= -g= -p= -C= -T= -D= --user= --group= --chdir=
      --login --shell --edit --non-interactive --preserve-env? --set-home --stdin`,
    wraps: 0,
    launch: sudo,
  },
  su: { does: 'elevates', flags: '-l -m -p -c= --command= --login', wraps: Infinity, launch: su },
  runuser: {
    does: 'elevates',
    flags: '-l -m -p -c= -u= --command= --user= --login',
    wraps: 0,
    launch: su,
  },
  'sudoedit newgrp sg': 'changes-system',

  env: {
    flags: '-i -0 -u= -C= --ignore-environment --unset= --chdir=',
    when: { '-S= --split-string=': 'hides-code' },
    wraps: 0,
    launch: env,
  },
  xargs: {
    flags: `-0 -r -t -x -I= -i? -l? -L= -n= -P= -s= -d= -a=read --null --no-run-if-empty --verbose
      --replace? --max-args= --max-procs= --delimiter= --arg-file=read`,
    wraps: 0,
    launch: xargs,
  },
  watch: {
    flags: '-n= -d -t -b -e -g -c -p -x --interval= --differences? --no-title --color --exec',
    wraps: 0,
    launch: watch,
  },
  'timeout gtimeout': {
    flags: '-s= -k= -v --signal= --kill-after= --preserve-status --foreground --verbose',
    wraps: 1,
  },
  time: { flags: '-p -v -l -a -f= -o=write --verbose --format= --output=write', wraps: 0 },
  nice: { flags: '-# -n= --adjustment=', wraps: 0 },
  ionice: { flags: '-c= -n= -t', when: { '-p= -P= -u=': 'changes-state' }, wraps: 0 },
  stdbuf: { flags: '-i= -o= -e=', wraps: 0 },
  'busybox toybox': { flags: '--list', wraps: 0 },
  'taskset chrt': {
    flags: '-c -a -f -r -b -i -o',
    modes: { '-p': { flags: '-c -a', operands: ['text', 'changes-state'] } },
    when: { '-p --pid': 'changes-state' },
    wraps: 1,
  },
  'nohup setsid unbuffer caffeinate fakeroot torsocks proxychains proxychains4 valgrind': {
    does: 'changes-state',
    wraps: 0,
  },
  flock: {
    does: 'changes-files',
    flags: '-w= -E= -c= --timeout= --command=',
    wraps: 1,
    launch: commandOrScript,
  },
  script: {
    does: 'changes-files',
    flags: '-c= --command=',
    wraps: Infinity,
    launch: commandOrScript,
  },
  'strace ltrace': { does: 'runs-code', flags: '-e= -p= -s= -u= -E= -P= -o=write', wraps: 0 },
  parallel: { does: 'hides-code', flags: '-j= --jobs=', wraps: 0, launch: runInShell },
  'gosu su-exec': { does: 'changes-access', wraps: 1 },
  chroot: { does: 'changes-system', wraps: 1 },
  'nsenter unshare systemd-run setpriv': {
    does: 'changes-system',
    flags: '-t= --target= --unit= --property=',
    wraps: 0,
  },

  ssh: {
    does: 'connects',
    about: '-V',
    flags: `-B= -b= -c= -D= -E=write -e= -F=settings -I= -i= -J= -L= -l= -m= -O= -o= -p= -R= -S=
      -W= -w=`,
    wraps: 1,
    launch: ssh,
  },
  sshpass: { does: 'connects', flags: '-p= -f=read -d= -P=', wraps: 0 },
};
