// Programs of the system whose arguments take code to read.
import { list } from '../../list.ts';
import type { Call } from '../call.ts';
import type { Flag } from '../flags.ts';
import { isOpen, known, NUMBERS, type Value } from '../shell/values.ts';

/** `ip` takes any start of a word, so only spellings with a sure meaning are listed. */
const IP_OBJECTS = list(`a ad addr address l li link r ro route ru rule n ne neigh neighbor
  neighbour maddr netns tunnel netconf`);
const IP_SHOWS = list('sh sho shw show list ls lst get');

/** Among letters without a dash, `e` shows the environment of each process. */
export function ps(call: Call): void {
  const { operands } = call;
  // In `ps axo user`, the second word is the value of `o`.
  const options = operands.filter((_, at) => !/^[a-z]*[oOkU]$/.test(operands[at - 1]?.text ?? ''));
  if (options.some(({ text }) => /^[^ok=,]*e/.test(text))) call.does('reads-secrets');
  if (call.mentions(/\benv(iron)?\b/)) call.does('reads-secrets');
  const hasE = call.has('-e') || call.values('-u').some(({ text }) => text.includes('e'));
  if (hasE && call.flags.some(isBsdOnly)) call.does('reads-secrets');
}

/** One such flag, and `ps` reads all letters as if they had no dash. */
function isBsdOnly({ name, value }: Flag): boolean {
  return /^-[hrvxSX]$/.test(name) || (name === '-u' && /^[aefwx]*$/.test(value?.text ?? ''));
}

export function kill(call: Call, args: Value[]): void {
  const [first, ...others] = args.map(({ text }) => text);
  const isProbe = first === '-0' && args.slice(1).every((arg) => !call.mayBeFlag(arg));
  if (isProbe || (first === '-l' && others.length <= 1 && !args[1]?.many)) return;
  call.does(others.includes('-1') ? 'breaks-system' : 'stops-processes');
}

export function ip(call: Call, [object, verb, ...rest]: Value[]): void {
  const name = known(object) ?? '';
  const action = verb ? (known(verb) ?? '') : 'show';
  if (name === 'netns' && action === 'exec') call.run(rest.slice(1));
  // For a link, `s` is "set".
  const shows = IP_SHOWS.includes(action) || (action === 's' && !name.startsWith('l'));
  if (shows && IP_OBJECTS.includes(name)) return;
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

/** Some programs look up any host that they are given by name, and so send it to a name server. */
export function looksUpHosts(call: Call): void {
  const isHost = ({ text }: Value): boolean => !text.includes('/') && /[\w-]\.[a-z]{2}/i.test(text);
  if (call.args.some(isHost)) call.does('connects');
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

/** For a program that takes an address wherever it takes a file. */
export function takesAddresses(call: Call, files = call.args): void {
  const mayBeAddress = ({ text }: Value): boolean =>
    /:\/|^[\w.-]+@[\w.-]+:|^github\.com\//.test(text) || isOpen(text);
  if (files.some(mayBeAddress)) call.does('connects');
}

/** The script that starts it splits its arguments again, so a value could hold further flags. */
export function apache(call: Call): void {
  const isOneWord = (arg: Value): boolean => /^[\w./=-]+$/.test(arg.text);
  if (!call.args.every(isOneWord)) call.does('unknown-word');
}
