// Programs of the system whose arguments take code to read.
import type { Call } from '../call.ts';
import { known, NUMBERS, type Value } from '../shell/values.ts';

/** Among letters without a dash, `e` shows the environment of each process. */
export function ps(call: Call): void {
  const { operands } = call;
  // In `ps axo user`, the second word is the value of `o`.
  const options = operands.filter((_, at) => !/^[a-z]*[oOkU]$/.test(operands[at - 1]?.text ?? ''));
  if (options.some(({ text }) => /^[^ok=,]*e/.test(text))) call.does('reads-secrets');
  // With an `x`, letters after a dash are read in the same way.
  if (call.mentions(/\benv(iron)?\b|^-[auwf]*(x[auwf]*e|e[auwf]*x)/)) call.does('reads-secrets');
}

export function kill(call: Call, args: Value[]): void {
  const [first, ...others] = args.map(({ text }) => text);
  const isProbe = first === '-0' && args.slice(1).every((arg) => !call.mayBeFlag(arg));
  if (isProbe || (first === '-l' && others.length <= 1 && !args[1]?.many)) return;
  call.does(others.includes('-1') ? 'breaks-system' : 'stops-processes');
}

/** `ip OBJECT VERB`. Both can be cut short, so only spellings that are sure to mean "show" pass. */
export function ip(call: Call, [object, verb, ...rest]: Value[]): void {
  const name = known(object) ?? '';
  const action = verb ? (known(verb) ?? '') : 'show';
  const isKnown =
    /^(a|ad|addr|address|l|li|link|r|ro|route|ru|rule|n|ne|neigh|neighbou?r|maddr|netns|tunnel|netconf)$/;
  if (name === 'netns' && action === 'exec') call.run(rest.slice(1));
  // For a link, `s` is "set".
  const shows =
    /^(sho?w?|list|ls|lst|get)$/.test(action) || (action === 's' && !name.startsWith('l'));
  if (!isKnown.test(name) || !shows)
    call.does(action === 'flush' ? 'cuts-network' : 'changes-system');
}

export function service(call: Call): void {
  const [name, action, ...others] = call.operands;
  if (!name) return;
  const isPlain = !name.many && /^[^/]+$/.test(name.text) && others.length === 0;
  if (!isPlain || known(action) !== 'status') call.does('controls-services');
}

/** With `-d`, only a comma or a space keeps its output a list of numbers. */
export function processIds(call: Call): Value | undefined {
  const isPlain = call.values('-d').every(({ text }) => /^[, ]$/.test(text));
  return isPlain && call.hasOnly('-f -x -n -o -i -u -U -P -g -c -d') ? NUMBERS : undefined;
}

export function showUnit(call: Call): void {
  if (call.mentions(/Environment|Credential/)) call.does('reads-secrets');
}

/** Some programs look up any host that they are given by name, which tells a name server of it. */
export function looksUpHosts(call: Call): void {
  if (call.mentions(/^[^/]*[\w-]\.[a-z]{2}[^/]*$/i)) call.does('connects');
}

export function mainProcess(call: Call): Value | undefined {
  const properties = call.values('-p --property').map(known).join();
  return call.has('--value') && properties === 'MainPID' ? NUMBERS : undefined;
}

/** Without a key, `getent` lists what is here. With a host's name, it asks a name server. */
export function getent(call: Call): void {
  const [database, ...keys] = call.operands.map(known);
  const isLocal = /^(passwd|group|services|protocols)$/.test(database ?? '');
  if (/hosts/.test(database ?? '')) {
    if (keys.some((key) => key !== 'localhost')) call.does('connects');
  } else if (!isLocal) {
    call.does('reads-secrets');
  }
}
