// The `${...}` forms in a server's entry, and which of its values are credentials.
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

const REFERENCE = /\$\{(?:(\w+):(?!-))?([^{}]+?)(?::-([^{}]*))?\}/g;
const RANDOM = /^(?=\S*$).*?(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{20}/i;
const SCHEME = /^(?:bearer|basic|token)\s+/i;

export function substitute(text: string, valueOf: (reference: Reference) => string): string {
  return text.replace(REFERENCE, (_, kind, name, fallback) => valueOf({ kind, name, fallback }));
}

function referencesIn(text: string): Reference[] {
  return [...text.matchAll(REFERENCE)].map(([, kind, name = '', fallback]) => ({
    kind,
    name,
    fallback,
  }));
}

/** Each text of an entry that may hold references, with the name or flag that it is given for. */
function slotsOf(entry: ServerEntry): [label: string, text: string][] {
  const { command, args = [], cwd, envFile, url, env, headers, oauth } = entry;
  return [
    ...Object.entries({ command, cwd, envFile, url }),
    ...args.map((arg, index) => [args[index - 1]?.match(/^--?([\w-]+)$/)?.[1] ?? '', arg]),
    ...[env, headers, oauth].flatMap((values) => Object.entries(values ?? {})),
  ].filter((slot): slot is [string, string] => typeof slot[1] === 'string');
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

/** The environment's variables that an entry uses as credentials. */
export function credentialVariables(entry: ServerEntry): string[] {
  return slotsOf(entry).flatMap(([label, text]) =>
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

/** The credentials that are written out in an entry. */
export function literalCredentials(entry: ServerEntry): string[] {
  return slotsOf(entry).flatMap(([label, text]) => {
    const value = text.trim().replace(SCHEME, '');
    // An argument or a command that merely looks random may well be an id or a path.
    const isNamed = namesSecret(label) || label in { ...entry.env, ...entry.headers };
    return isNamed && !value.includes('${') && isCredential([label], value) ? value : [];
  });
}
