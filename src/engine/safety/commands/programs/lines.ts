// What programs print, as far as a later command needs to know it.
import type { Call } from '../call.ts';
import {
  A_NUMBER,
  ANY,
  HERE,
  isOpen,
  known,
  NAME,
  NUMBER,
  NUMBERS,
  PATH,
  type Value,
  withSamples,
} from '../shell/values.ts';
import { filesUnder } from '../targets.ts';

const DATE_FIELDS: [letters: RegExp, text: string][] = [
  [/[CdGgHIjMmNSsUuVWwYy]/, NUMBER],
  [/[aAbBhp]/, NAME],
  [/[ekl]/, ` ${NUMBER}`],
  [/F/, `${NUMBER}-${NUMBER}`],
  [/[TR]/, `${NUMBER}:${NUMBER}`],
];

/** For a filter: some of the lines that it is given, if it has no other flags than these. */
export function passLines(call: Call, flags: string): void {
  const { stdin } = call.place;
  if (!stdin?.many || !call.hasOnly(flags)) return;
  call.output = { ...stdin, found: stdin.found && { ...stdin.found, everything: false } };
}

export function echoed({ args }: Call): Value | undefined {
  const words = known(args[0]) === '-n' ? args.slice(1) : args;
  // Some shells read flags and escapes where others do not.
  const hasEscapes = words.some(({ text }) => text.includes('\\'));
  if (hasEscapes || words[0]?.text.startsWith('-')) return undefined;
  if (words.length === 1) return words[0];
  const texts = words.map(known);
  return texts.includes(undefined) ? undefined : { text: texts.join(' ') };
}

export function printed({ args: [format, ...words] }: Call): Value | undefined {
  const text = known(format)?.replaceAll('\\n', '\n') ?? '%';
  if (!/[%\\]/.test(text)) return { text };
  return /^%s\n?$/.test(text) && words.length === 1 ? words[0] : undefined;
}

export function concatenated(call: Call): Value | undefined {
  const [file, ...others] = call.operands;
  if (call.flags.length > 0 || others.length > 0) return undefined;
  if (!file) return call.place.stdin;
  return /^(\/var)?\/run\/([\w-]+\/)?[\w.-]+\.pid$/.test(file.text) ? A_NUMBER : undefined;
}

export function dated(call: Call): Value | undefined {
  const [format] = call.operands;
  if (!format) return call.has('--help --version') ? undefined : { text: NAME };
  const field = (_: string, letter: string): string =>
    DATE_FIELDS.find(([letters]) => letters.test(letter))?.[1] ?? ANY;
  const text = known(format)
    ?.slice(1)
    .replace(/%-?(.?)/gs, field);
  return text === undefined ? undefined : { text };
}

export function listed(call: Call): Value | undefined {
  const [only = { text: '*', pattern: '*' }, ...others] = call.operands;
  if (!call.hasOnly('-1 -t -r -S -d') || others.length > 0 || !only.pattern) return undefined;
  // Of a folder it prints the bare names, so what is matched must look like files.
  const isNames = call.has('-d') || call.operands.length === 0 || /\.\w+\*?$/.test(only.text);
  return isNames ? only : undefined;
}

/** The file need not exist, so a space in its name could bring in any word. */
export function resolved(call: Call): Value | undefined {
  const isPlain = ({ text }: Value): boolean => !/\s/.test(text) && !isOpen(text);
  const isPaths = call.hasOnly('-f -e -m') && call.operands.every(isPlain);
  return isPaths ? { text: PATH, many: true } : undefined;
}

/** Files under the current folder, by names that could begin with a dash. */
export function filesHere(call: Call): Value {
  return { ...filesUnder([HERE], call.place), loose: true };
}

export function counted(call: Call): Value | undefined {
  const isOneCount = call.flags.length === 1 && call.hasOnly('-l -c -w -m');
  return isOneCount && call.operands.length === 0 ? A_NUMBER : undefined;
}

export function sequence({ args }: Call): Value | undefined {
  return args.every(({ text }) => /^\d+$/.test(withSamples(text))) ? NUMBERS : undefined;
}
