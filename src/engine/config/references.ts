// The `${...}` forms in the entry of a server or an API, and which of its values are credentials.
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { kindOf } from '../safety/secrets/names.ts';
import type { ServerEntry } from './server-schema.ts';

export interface Reference {
  /** `env`, `secret`, `input` and so on. Absent in `${NAME}`. */
  kind?: string;
  name: string;
  fallback?: string;
}

/** It first looks for the closing brace, or it would search for that again from each `:-`. */
const REFERENCE = /\$\{(?=[^{}]*\})(?:(\w+):(?!-))?([^{}]+?)(?::-([^{}]*))?\}/g;
const RANDOM = /^(?=\S*$).*?(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20}/i;
const SCHEME = /^(?:bearer|basic|token)\s+/i;

/** A text that may hold references, with the name or flag that it is given for. */
export type Slot = [label: string, text: string];

export function substitute(
  text: string,
  valueOf: (reference: Reference, offset: number) => string,
): string {
  return text.replace(REFERENCE, (_, kind, name, fallback, offset) =>
    valueOf({ kind, name, fallback }, offset),
  );
}

export function referencesIn(text: string): Reference[] {
  return [...text.matchAll(REFERENCE)].map(([, kind, name = '', fallback]) => ({
    kind,
    name,
    fallback,
  }));
}

function slotsOf(entry: ServerEntry): Slot[] {
  const { command, args = [], cwd, envFile, url, env, headers, oauth } = entry;
  return [
    ...Object.entries({ command, cwd, envFile, url }),
    ...args.map((arg, index) => [args[index - 1]?.match(/^--?([\w-]+)$/)?.[1] ?? '', arg]),
    ...[env, headers, oauth].flatMap((values) => Object.entries(values ?? {})),
  ].filter((slot): slot is Slot => typeof slot[1] === 'string');
}

export function referencesOf(entry: ServerEntry): Reference[] {
  return slotsOf(entry).flatMap(([, text]) => referencesIn(text));
}

function namesSecret(name: string): boolean {
  return kindOf(name) !== undefined || /(?:^|[_-])(?:pat|key|bearer)$/i.test(name);
}

/** `names` are what the value goes by. A plain URL or a path is no credential under any name. */
function isCredential(names: string[], value: string): boolean {
  if (/^[\w+:]+:\/\//.test(value)) {
    const parameters = [...value.matchAll(/[?&;]([\w-]+)=/g)].map(([, name = '']) => name);
    return /\/\/[^/@]*:[^/@]+@/.test(value) || parameters.some(namesSecret);
  }
  if (isAbsolute(value) && existsSync(value)) return false;
  // A masked id, or the column in `SORT_KEY`, could no longer be passed to any tool.
  const isSure = (name: string): boolean =>
    ['password', 'token'].includes(kindOf(name) ?? '') || /^bearer$|_pat$/i.test(name);
  if (names.some(isSure)) return true;
  if (names.some(namesSecret)) return /\d/.test(value);
  return !names.some((name) => /id$/i.test(name)) && RANDOM.test(value.slice(0, 200));
}

function secretVariablesIn(slots: Slot[]): string[] {
  return slots.flatMap(([label, text]) =>
    [...text.matchAll(REFERENCE)].flatMap(({ 1: kind = 'env', 2: name = '', index }) => {
      const before = text.slice(Math.max(0, index - 80), index);
      const word = /([\w-]+)[=:\s]+$/.exec(before)?.[1] ?? '';
      const isPassword = /\/\/[^/@]*:$/.test(before) && text.includes('@', index);
      const names = [name, label, isPassword ? 'password' : word];
      const value = kind === 'env' && process.env[name]?.trim();
      return value && isCredential(names, value) ? name : [];
    }),
  );
}

function secretValuesIn(slots: Slot[], named: object): string[] {
  return slots.flatMap(([label, text]) => {
    const value = text.trim().replace(SCHEME, '');
    // An argument or a command that merely looks random may well be an id or a path.
    const isNamed = namesSecret(label) || label in named;
    return isNamed && !value.includes('${') && isCredential([label], value) ? value : [];
  });
}

/** `named` has the labels that are names of variables or headers. */
export function credentialsIn(
  slots: Slot[],
  named: object = {},
): { variables: string[]; values: string[] } {
  return { variables: secretVariablesIn(slots), values: secretValuesIn(slots, named) };
}

/** The environment's variables that a server's entry uses as credentials. */
export function credentialVariables(entry: ServerEntry): string[] {
  return secretVariablesIn(slotsOf(entry));
}

/** The credentials that are written out in it. */
export function literalCredentials(entry: ServerEntry): string[] {
  return secretValuesIn(slotsOf(entry), { ...entry.env, ...entry.headers });
}
