// What is known of a word before the command runs. Its text holds a mark for each unknown stretch.
// The marks are Unicode noncharacters, which no real text has.

/** Any text at all. */
export const ANY = '\uFDD0';
/** A variable that is not set here. It proves nothing, but it is most likely empty. */
export const UNSET = '\uFDD1';
/** Digits. */
export const NUMBER = '\uFDD2';
/** A name that the system gives, such as a user's or a commit's. It is never a flag. */
export const NAME = '\uFDD3';
/** The path of some file. It is never a flag. */
export const PATH = '\uFDD4';

const MARK = new RegExp(`[${ANY}${UNSET}${NUMBER}${NAME}${PATH}]`);
const MARKS = new RegExp(MARK, 'g');
const OPEN_MARK = new RegExp(`[${ANY}${UNSET}]`);
const NUMERIC = new RegExp(`^[\\s\\d${UNSET}${NUMBER}+-]*$`);

export interface Value {
  /** Without quotes. */
  text: string;
  /** It stands for files that match this pattern, where a backslash makes a character literal. */
  pattern?: string;
  /** It stands for files that a program such as `find` listed. */
  found?: Found;
  /** It is any number of words or lines, each of this form. */
  many?: boolean;
  /** It was split at spaces that cannot be seen, so a piece of it could be a flag. */
  loose?: boolean;
  /** It is never empty, so even without quotes it is a word. */
  filled?: boolean;
  /** As it was typed. */
  source?: string;
}

export interface Found {
  /** Absolute. The files are these, or under these. */
  roots: Value[];
  /** Patterns that their names were asked to match. */
  names: string[];
  /** No file is listed unless it matches one of them. */
  onlyNamed?: boolean;
  /** Nothing narrowed the list. */
  everything?: boolean;
}

export const UNKNOWN: Value = { text: ANY };
export const UNKNOWN_WORDS: Value = { text: ANY, many: true, loose: true };

export const A_NUMBER: Value = { text: NUMBER };
export const NUMBERS: Value = { text: NUMBER, many: true };
export const A_NAME: Value = { text: NAME };
export const NAMES: Value = { text: NAME, many: true };
export const HERE: Value = { text: '.' };

export function hasMarks(text: string): boolean {
  return MARK.test(text);
}

/** Part of it could be any text. */
export function isOpen(text: string): boolean {
  return OPEN_MARK.test(text);
}

/** Its text, if that is all there is to know. */
export function known(value: Value | undefined): string | undefined {
  const isExact = value && value.pattern === undefined && !hasMarks(value.text);
  return isExact ? value.text : undefined;
}

/** The same, with a sample in place of each unknown number. */
export function knownButNumbers(value: Value | undefined): string | undefined {
  return value?.many ? undefined : known(value && { ...value, text: withSamples(value.text) });
}

export function withSamples(text: string): string {
  return text.replaceAll(NUMBER, '1');
}

export function isNumeric(value: Value): boolean {
  return NUMERIC.test(value.text);
}

/** For text from outside, so that it cannot pose as a number or a name. */
export function withoutMarks(text: string): string {
  return text.replace(MARKS, ANY);
}

export function readable(text: string): string {
  return text.replace(MARKS, '…');
}

export function escapePattern(text: string): string {
  return text.replace(/[\\*?[\]]/g, '\\$&');
}

/** A pattern that a program matches by itself, as the shell would have. */
export function asPattern(text: string): Value {
  return /[*?[]/.test(text) ? { text, pattern: text } : { text };
}

/** What follows the first `length` characters, as the value in `--file=x`. */
export function after(value: Value, length: number): Value {
  const text = value.text.slice(length);
  return { text, pattern: value.pattern?.slice(length), loose: value.loose };
}
