// Fills in the `${...}` references of an entry: from the environment, the workspace and the vault.
import { homedir } from 'node:os';
import { basename, sep } from 'node:path';
import type { Ports, ValueRequest } from '../ports.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import { type Reference, substitute } from './references.ts';
import type { Input } from './server-schema.ts';

/** A `${secret:NAME}` or an `${input:id}`, which the user gives once. */
export interface StoredValue extends ValueRequest {
  key: string;
  /** Such as `input:token`. */
  reference: string;
  fallback?: string;
}

export interface Scope {
  folders?: string[];
  /** By reference. */
  stored?: Map<string, string>;
}

/** Servers and APIs share their secrets. */
export function secretKey(name: string): string {
  return `mcp-secret ${name}`;
}

/** `file` is where the entry named `server` stands, and `inputs` what that file declares. */
export function storedValuesOf(
  references: Reference[],
  { server, file, inputs = [] }: { server: string; file: string; inputs?: Input[] },
): StoredValue[] {
  const values = references.flatMap(({ kind, name, fallback }): StoredValue[] => {
    const common = { server, reference: `${kind}:${name}`, label: name, password: true, fallback };
    if (kind === 'secret') return [{ ...common, key: secretKey(name) }];
    if (kind !== 'input') return [];
    const input = inputs.find(({ id }) => id === name);
    return [
      {
        ...common,
        // Two projects may mean different things by one id.
        key: `mcp-input ${name} ${file}`,
        label: input?.description ?? name,
        password: input ? input.password === true : true,
        options: input?.options,
        fallback: fallback ?? input?.default,
      },
    ];
  });
  return [...new Map(values.map((value) => [value.key, value])).values()];
}

/** What is secret is masked from now on. `lack` names those that the user has yet to give. */
export async function readStored(
  values: StoredValue[],
  { ports, secrets }: { ports: Pick<Ports, 'vault'>; secrets: Secrets },
): Promise<{ stored: Map<string, string>; lack?: string }> {
  const stored = new Map<string, string>();
  const missing: string[] = [];
  for (const { key, reference, password, fallback } of values) {
    const value = await ports.vault.get(key);
    if (value && password) secrets.hold(value);
    if (value === undefined && fallback === undefined) missing.push(`\${${reference}}`);
    stored.set(reference, value ?? fallback ?? '');
  }
  if (missing.length === 0) return { stored };
  return { stored, lack: `It needs a value for ${missing.join(' and ')}.` };
}

/**
 * Asks for the values that are missing or, since one may be wrong, for all if none is. An empty
 * answer keeps what there is. False if the user gives up on one that is missing.
 */
export async function askForValues(
  values: StoredValue[],
  { vault, askValue }: Pick<Ports, 'vault' | 'askValue'>,
  signal: AbortSignal,
): Promise<boolean> {
  const kept = await Promise.all(values.map(({ key }) => vault.get(key)));
  const missing = values.filter((_, index) => kept[index] === undefined);
  for (const { key, server, label, password, options } of missing.length > 0 ? missing : values) {
    const value = (await askValue({ server, label, password, options }, signal))?.trim();
    if (value === undefined) return missing.length === 0;
    if (value) await vault.set(key, value);
  }
  return true;
}

function predefined({ kind, name }: Reference, folders: string[]): string | undefined {
  if (kind === 'workspaceFolder') return folders.find((folder) => basename(folder) === name);
  if (kind) return undefined;
  const [folder] = folders;
  return new Map([
    ['workspaceFolder', folder],
    ['workspaceRoot', folder],
    ['cwd', folder],
    ['workspaceFolderBasename', folder && basename(folder)],
    ['userHome', homedir()],
    ['pathSeparator', sep],
    ['/', sep],
  ]).get(name);
}

/** Undefined if it is not set and has no fallback. */
export function valueOf(reference: Reference, scope: Scope = {}): string | undefined {
  const { kind = 'env', name, fallback } = reference;
  const given = kind === 'env' ? process.env[name] : scope.stored?.get(`${kind}:${name}`);
  const found = predefined(reference, scope.folders ?? []) ?? given;
  return found || (fallback ?? found);
}

/** A copy of `entry` with no reference left in its texts. `lack` names the variables that are not set. */
export function fillIn<Entry>(entry: Entry, scope: Scope): { filled: Entry; lack?: string } {
  const missing = new Set<string>();
  function fill(reference: Reference): string {
    const { kind = 'env', name } = reference;
    const value = valueOf(reference, scope);
    if (value === undefined) missing.add(kind === 'env' ? name : `${kind}:${name}`);
    return value ?? '';
  }
  const filled: Entry = JSON.parse(JSON.stringify(entry), (_, each: unknown) =>
    typeof each === 'string' ? substitute(each, fill) : each,
  );
  const names = [...missing].join(' and ');
  if (missing.size === 0) return { filled };
  if (missing.size === 1) {
    return { filled, lack: `It needs the variable ${names}, which is not set.` };
  }
  return { filled, lack: `It needs the variables ${names}, which are not set.` };
}
