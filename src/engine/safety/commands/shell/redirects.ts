import type { Redirect, Redirection } from 'unbash';
import { rateReading, rateWriting } from '../files.ts';
import { note, type Place } from './place.ts';
import { known, type Value } from './values.ts';
import { evaluate, evaluateParts, expand } from './words.ts';

/** A file that is opened for reading as one of these can be written as /dev/stdout or its like. */
const OUTPUTS = [1, 2, 63];

/** Rates them, and sets `place.stdin`. Returns whether the command's output is still its own. */
export function redirect(redirections: readonly Redirection[], place: Place): boolean {
  let keepsOutput = true;
  for (const each of redirections) {
    const { descriptor, operator } = each;
    const number = descriptor?.type === 'FileDescriptor' ? descriptor.value : undefined;
    const isInput = operator.startsWith('<');
    if (descriptor && (number === undefined || (isInput && OUTPUTS.includes(number)))) {
      note(place, 'changes-shell', `${number ?? '{…}'}${operator}`);
    }
    const text = textOf(each, place);
    const dropsErrors =
      number === 2 && each.type === 'Redirect' && each.target?.text === '/dev/null';
    if (isInput) Object.assign(place, { stdin: number ? undefined : text, piped: false });
    else if (!dropsErrors) keepsOutput = false;
    if (each.type === 'Redirect') rateFile(each, `${number ?? ''}${operator}`, place);
  }
  return keepsOutput;
}

/** A file that cannot be opened keeps the command from running at all. */
export function mayFail(redirections: readonly Redirection[]): boolean {
  return redirections.some(
    (each) =>
      each.type === 'Redirect' &&
      !/^(>&[12]|&?>\/dev\/null)$/.test(each.operator + each.target?.text),
  );
}

function textOf(redirection: Redirection, place: Place): Value | undefined {
  if (redirection.type === 'HereString') {
    return redirection.target && evaluate(redirection.target, place);
  }
  if (redirection.type !== 'HereDoc') return undefined;
  const { body, delimiter } = redirection;
  if (body.parts) return evaluateParts(body.parts, place);
  return { text: delimiter?.quoted ? body.text : body.text.replace(/\\([$`\\])|\\\n/g, '$1') };
}

function rateFile({ operator, target }: Redirect, sign: string, place: Place): void {
  const source = `${sign} ${target?.text ?? ''}`;
  if (!target) return note(place, 'unparseable', source);
  for (const file of expand(target, place)) {
    const descriptor = /^(\d+-?|-)$/.exec(known(file) ?? '')?.[0];
    if (operator === '<&' || (operator === '>&' && descriptor)) {
      // The number of one that is closed goes to the next file that is opened.
      if (!/^[12]$/.test(descriptor ?? '')) note(place, 'changes-shell', source);
    } else if (operator === '<') {
      note(place, rateReading(file, place), source);
    } else {
      const effect = operator.endsWith('>>') ? 'appends-file' : 'overwrites-file';
      note(place, rateWriting(file, place, effect), source);
    }
  }
}
