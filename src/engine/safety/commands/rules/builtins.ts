import {
  changeFolder,
  declare,
  exit,
  leave,
  printf,
  printVariables,
  read,
  set,
  setAll,
  source,
  test,
  unset,
} from '../programs/builtins.ts';
import { echoed, printed } from '../programs/lines.ts';
import type { Rules } from '../rule.ts';
import { PATH } from '../shell/values.ts';
import { lookUp } from '../shell/variables.ts';

export const BUILTINS: Rules = {
  ': true false type times dirs help sleep caller': 'only-reads',
  echo: { flags: '*', about: '', output: echoed },
  printf: {
    parse(call) {
      printf(call);
      call.output = printed(call);
    },
  },
  pwd: { flags: '*', output: (call) => lookUp('PWD', call.place) },
  'test [': { parse: test },
  'cd pushd popd': { flags: '-L -P', check: changeFolder },

  'export local declare typeset': {
    flags: '-x',
    when: { '-p': 'reads-secrets', '-i -n -a -A': 'hides-code' },
    check: declare,
  },
  read: { flags: '-r -s -a= -d= -n= -N= -p= -t=', check: read },
  'mapfile readarray': { flags: '-t -d= -n= -s=', when: { '-C=': 'hides-code' }, check: setAll },
  unset: { flags: '-v', check: unset },
  printenv: { flags: '-0', check: printVariables },
  set: { parse: set },
  shopt: { flags: '-p -q -o', when: { '-s -u': 'changes-shell' } },
  'alias hash umask': { flags: '-S', operands: ['changes-shell'] },
  ulimit: { flags: '*', operands: ['changes-shell'] },
  'readonly unalias enable shift getopts bind complete disown fg bg': 'changes-shell',
  history: 'reads-secrets',
  jobs: { flags: '-l -p -r -s' },
  wait: { flags: '-n' },

  exit: { check: exit },
  'break continue return': { check: leave },
  'source .': { does: 'runs-code', check: source },
  'let fc compgen': 'hides-code',
  eval: {
    parse(call, args) {
      call.does('hides-code');
      call.outcome = call.runScript(args);
    },
  },
  trap: { does: 'changes-shell', check: (call) => call.runScript(call.operands.slice(0, 1)) },
  'command builtin': {
    flags: '-p',
    modes: { '-v -V': { flags: '-p', prints: [{ text: PATH, many: true }, '-v'] } },
    wraps: 0,
    launch(call, command) {
      call.outcome = call.run(command);
    },
  },
  exec: { wraps: 0 },
};
