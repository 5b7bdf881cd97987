// What Docker's and Kubernetes' flags alone do not tell.
import type { Call } from '../call.ts';
import { A_NUMBER, isOpen, known, NAMES, type Value } from '../shell/values.ts';
import { execInside } from './wrappers.ts';

/** The names of what a command lists, in one of the usual ways to ask for just those. */
const JUST_NAMES =
  /^(\{\{ ?\.(ID|Names?) ?\}\}|name|jsonpath=\{\.items\[[\d*]\]\.metadata\.name\})$/;

const HEALTH = /^\/(healthz|readyz|livez|version|metrics)(\?verbose)?$/;

export function names(call: Call): Value | undefined {
  const formats = call.values('--format -o --output');
  if (formats.length === 0) return call.has('-q --quiet') ? NAMES : undefined;
  return formats.every(({ text }) => JUST_NAMES.test(text)) ? NAMES : undefined;
}

export function inspect(call: Call): void {
  const formats = call.values('-f --format').map((format) => known(format) ?? 'Env');
  if (formats.some((format) => /\bEnv\b/.test(format))) call.does('reads-secrets');
  if (/^\{\{ ?\.State\.Pid ?\}\}$/.test(formats.join())) call.output = A_NUMBER;
}

/** `docker cp` and `kubectl cp`, where a name with a colon is in the container. */
export function copyAcross(call: Call): void {
  const isHere = (file?: Value): file is Value => file !== undefined && !file.text.includes(':');
  const [source, ...targets] = call.operands;
  if (isHere(source)) call.use('search', source);
  call.use(isHere(targets[0]) ? 'write' : 'controls-services', ...targets);
}

/** Without a `--` in front of the command, kubectl takes the command's flags for its own. */
export function execInPod(call: Call, command: Value[]): void {
  if (call.args.at(-command.length - 1)?.text !== '--') call.does('unknown-use');
  execInside(call, command);
}

/** `kubectl get` and `kubectl describe`. */
export function showResources(call: Call): void {
  const [first] = call.operands;
  const kinds = call.operands.filter((each) => each === first || each.text.includes('/'));
  const mayBeAnyKind = first?.pattern !== undefined || kinds.some(({ text }) => isOpen(text));
  if (mayBeAnyKind) call.does('unknown-word');
  if (kinds.some(({ text }) => /(^|,)secrets?($|[,./])/i.test(text))) call.does('reads-secrets');
  if (!call.values('--raw').every(({ text }) => HEALTH.test(text))) call.does('reads-secrets');
  // A template that comes from a file is printed with all its text.
  const isFromFile = ({ text }: Value): boolean => /^[\w-]*file\b/.test(text) || isOpen(text);
  if (call.values('-o --output').some(isFromFile)) call.does('unknown-file');
}
