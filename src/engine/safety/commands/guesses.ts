// What a command is likely to do where no rule can tell. A guess can only raise a level.
import type { Call } from './call.ts';
import type { Effect } from './effects.ts';
import type { Value } from './shell/values.ts';

/** Subcommands that mean much the same to every program. */
export const VERBS: [pattern: RegExp, effect: Effect][] = [
  [
    /^(--)?(delete|destroy|remove|rm|drop|purge|prune|wipe|erase|reset|revert|terminate)(-|$)/i,
    'deletes',
  ],
  [/^(stop|restart|kill|reboot|shutdown|deallocate|leave)(-|$)/i, 'controls-services'],
  [/^(get|print|show|join)-[\w-]*(token|credentials|password|secret)/, 'reads-secrets'],
];

/** Further on, a word is more likely the name of something. */
const VERB_PLACES = 4;

export function rateUnknown(effect: Effect, call: Call, words: Value[]): void {
  call.does(effect);
  for (const { text } of words.slice(0, VERB_PLACES)) {
    for (const [pattern, likely] of VERBS) if (pattern.test(text)) call.does(likely);
  }
}

/** What seems to be the command may be the value of an unknown flag, with the command to come. */
export function guessPastFlag(call: Call, word: Value): void {
  const at = call.args.indexOf(word);
  if (at > 0 && at < call.args.length - 1 && /^-[^=]+$/.test(call.args[at - 1]?.text ?? '')) {
    call.mayRun([{ text: call.name }, ...call.args.toSpliced(at - 1, 2)]);
  }
}

/** For a program that runs a project's own tools, or any other command. */
export function runner(call: Call, command: Value[]): void {
  call.mayRun(command);
}
