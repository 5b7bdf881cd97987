// Turns a server's entry into what is started or called: its references are filled in.
import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, resolve, sep } from 'node:path';
import { parseEnv } from 'node:util';
import {
  literalCredentials,
  type Reference,
  referencesOf,
  substitute,
} from '../../engine/config/references.ts';
import type { ServerEntry } from '../../engine/config/server-schema.ts';
import type { ServerConfig } from '../../engine/config/servers.ts';
import { errorText } from '../../engine/conversation/messages.ts';
import { type ValueRequest, workspaceOf } from '../../engine/ports.ts';
import { type Parts, SetupError, SignInError } from './parts.ts';

/** A `${secret:NAME}` or an `${input:id}`, which the user gives once. */
export interface StoredValue extends ValueRequest {
  key: string;
  /** Such as `input:token`. */
  reference: string;
  fallback?: string;
}

const DEFAULT_SECONDS = 120;
/** Some programs count `timeout` in seconds, up to this, and others in milliseconds. */
const MOST_SECONDS = 3600;
/** A timer cannot wait much longer. */
export const FOR_EVER_MS = 2 ** 31 - 1;

export function timeoutMs({ timeout = DEFAULT_SECONDS }: ServerEntry): number {
  return Math.min(timeout > MOST_SECONDS ? timeout : timeout * 1000, FOR_EVER_MS);
}

export function secretKey(name: string): string {
  return `mcp-secret ${name}`;
}

export function storedValues({ name: server, source, entry, inputs }: ServerConfig): StoredValue[] {
  const values = referencesOf(entry).flatMap(({ kind, name, fallback }): StoredValue[] => {
    const common = { server, reference: `${kind}:${name}`, label: name, password: true, fallback };
    if (kind === 'secret') return [{ ...common, key: secretKey(name) }];
    if (kind !== 'input') return [];
    const input = inputs.find(({ id }) => id === name);
    return [
      {
        ...common,
        // Two projects may mean different things by one id.
        key: `mcp-input ${name} ${source}`,
        label: input?.description ?? name,
        password: input ? input.password === true : true,
        options: input?.options,
        fallback: fallback ?? input?.default,
      },
    ];
  });
  return [...new Map(values.map((value) => [value.key, value])).values()];
}

async function readStored(
  config: ServerConfig,
  { ports, secrets }: Parts,
): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  const missing: string[] = [];
  for (const { key, reference, password, fallback } of storedValues(config)) {
    const value = await ports.vault.get(key);
    if (value && password) secrets.hold(value);
    if (value === undefined && fallback === undefined) missing.push(`\${${reference}}`);
    found.set(reference, value ?? fallback ?? '');
  }
  if (missing.length > 0) throw new SignInError(`It needs a value for ${missing.join(' and ')}.`);
  return found;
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

function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (_, each: unknown) =>
    typeof each === 'string' ? change(each) : each,
  );
}

function fillIn(entry: ServerEntry, stored: Map<string, string>, folders: string[]): ServerEntry {
  const missing = new Set<string>();
  function valueOf(reference: Reference): string {
    const { kind = 'env', name, fallback } = reference;
    const found =
      kind === 'env'
        ? (predefined(reference, folders) ?? process.env[name])
        : (predefined(reference, folders) ?? stored.get(`${kind}:${name}`));
    const value = found || (fallback ?? found);
    if (value === undefined) missing.add(kind === 'env' ? name : `${kind}:${name}`);
    return value ?? '';
  }
  const filled = mapTexts(entry, (text) => substitute(text, valueOf));
  const names = [...missing].join(' and ');
  if (missing.size === 1) throw new SetupError(`It needs the variable ${names}, which is not set.`);
  if (missing.size > 1) throw new SetupError(`It needs the variables ${names}, which are not set.`);
  return filled;
}

function readEnvFile(path: string): Record<string, string> {
  try {
    if (!statSync(path).isFile()) throw new Error(`${path} is not a file`);
    return parseEnv(new TextDecoder().decode(readFileSync(path))) as Record<string, string>;
  } catch (error) {
    throw new SetupError(`Its envFile cannot be read: ${errorText(error)}`);
  }
}

/** The entry with no reference left, with absolute paths, and with its `envFile` in `env`. */
export async function resolveEntry(config: ServerConfig, parts: Parts): Promise<ServerEntry> {
  const folders = parts.ports.folders();
  const entry = fillIn(config.entry, await readStored(config, parts), folders);
  const base = workspaceOf(folders) || homedir();
  const untilde = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => homedir());
  if (entry.command) {
    // In a project's folder, `npx` would prefer the project's code, and a toolbox take its file.
    const onlyReads = entry.command === 'belay' && entry.args?.[1] === 'knowledge';
    const usual = config.fromProject || onlyReads ? base : homedir();
    entry.command = untilde(entry.command);
    entry.cwd = entry.cwd ? resolve(base, untilde(entry.cwd)) : usual;
    entry.envFile &&= resolve(base, untilde(entry.envFile));
    if (entry.envFile) entry.env = { ...readEnvFile(entry.envFile), ...entry.env };
  }
  for (const credential of literalCredentials(entry)) parts.secrets.hold(credential);
  return entry;
}
