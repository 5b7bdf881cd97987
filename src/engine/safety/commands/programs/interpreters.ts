import type { Call } from '../call.ts';
import { matches } from '../named-files.ts';
import { escapePattern, known, type Value } from '../shell/values.ts';

const FORK_BOMB =
  /\bfork while (fork|1)\b|\bwhile (True|1):\s{0,40}os\.fork\(\)|\bloop ?\{ ?fork\b/;
const RUNS_SHELL = /\b(?:system|execSync) ?\((['"])([^'"\\]+)\1\)/g;
const WIPES = /\b(?:rmtree|rmSync|rm_rf)\((['"])([^'"\\]+)\1[,)]/g;
const MODULES = ['*.py', '*.pyc', '*.so', '*/__init__.*', '*/__main__.*'];

/** `python -m` looks for the module, and for each that it imports, in the current folder first. */
function mayLoadLocalCode({ place }: Call): boolean {
  const { cwd } = place.scope;
  if (cwd === undefined) return true;
  return MODULES.some(
    (name) => matches(`${escapePattern(cwd)}/${name}`, place.surroundings)?.length !== 0,
  );
}

/** Only two of Python's own modules are known. All else is code. */
export function python(call: Call, args: Value[]): void {
  const [flag, name, ...rest] = args;
  const module = known(flag) === '-m' ? known(name) : undefined;
  const isOneFile = rest.length <= 1 && !rest.some((file) => file.many || call.mayBeFlag(file));
  const isKnown = module === 'pip' || (module === 'json.tool' && isOneFile);
  if (!isKnown) return interpreter(call, args);
  if (mayLoadLocalCode(call)) call.does('runs-project');
  if (module === 'pip') call.run([{ text: 'pip' }, ...rest]);
  else call.use('read', ...rest);
}

/** With no script to run, it runs its input. */
export function interpreter(call: Call, args: Value[]): void {
  const runsInput = args.length === 0 || known(args[0]) === '-';
  call.does(runsInput && call.place.piped ? 'hides-code' : 'runs-code');
  const { stdin } = call.place;
  for (const code of runsInput && stdin ? [stdin] : args) rateCode(call, code);
}

/** Code proves nothing harmless, but its plainest ways of doing harm can be seen. */
export function rateCode(call: Call, { text }: Value): void {
  if (FORK_BOMB.test(text)) call.does('fork-bomb');
  for (const [, , script = ''] of text.matchAll(RUNS_SHELL)) call.runScript([{ text: script }]);
  for (const [, , path = ''] of text.matchAll(WIPES)) call.use('wipe', { text: path });
}
