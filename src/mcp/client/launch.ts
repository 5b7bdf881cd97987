// Turns a server's entry into what is started or called: its references are filled in.
import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { parseEnv } from 'node:util';
import { resolvePath } from '../../engine/config/layers.ts';
import { literalCredentials, referencesOf } from '../../engine/config/references.ts';
import type { ServerEntry } from '../../engine/config/server-schema.ts';
import type { ServerConfig } from '../../engine/config/servers.ts';
import {
  fillIn,
  readStored,
  type StoredValue,
  storedValuesOf,
} from '../../engine/config/variables.ts';
import { errorText } from '../../engine/conversation/messages.ts';
import { workspaceOf } from '../../engine/ports.ts';
import { SetupError } from '../../engine/programs/setup-error.ts';
import { LONGEST_TIMER_MS } from '../../engine/waiting.ts';
import { type Parts, SignInError } from './parts.ts';

const DEFAULT_SECONDS = 120;
/** Some programs count `timeout` in seconds, up to this, and others in milliseconds. */
const MOST_SECONDS = 3600;

export function timeoutMs({ timeout = DEFAULT_SECONDS }: ServerEntry): number {
  return Math.min(timeout > MOST_SECONDS ? timeout : timeout * 1000, LONGEST_TIMER_MS);
}

export function storedValues({ name, source, entry, inputs }: ServerConfig): StoredValue[] {
  return storedValuesOf(referencesOf(entry), { server: name, file: source, inputs });
}

async function filledEntry(config: ServerConfig, parts: Parts): Promise<ServerEntry> {
  const { stored, lack: unanswered } = await readStored(storedValues(config), parts);
  if (unanswered) throw new SignInError(unanswered);
  const { filled, lack } = fillIn(config.entry, { stored, folders: parts.ports.folders() });
  if (lack) throw new SetupError(lack);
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
  const entry = await filledEntry(config, parts);
  const base = workspaceOf(parts.ports.folders()) || homedir();
  if (entry.command) {
    // The user's own servers start at home. In a project's folder, `npx` would prefer the project's
    // code, and a toolbox would take the project's file.
    const onlyReads = entry.command === 'belay' && entry.args?.[1] === 'knowledge';
    const usual = config.fromProject || onlyReads ? base : homedir();
    if (/^~[\\/]/.test(entry.command)) entry.command = resolvePath(entry.command);
    entry.cwd = entry.cwd ? resolvePath(entry.cwd, base) : usual;
    entry.envFile &&= resolvePath(entry.envFile, base);
    if (entry.envFile) entry.env = { ...readEnvFile(entry.envFile), ...entry.env };
  }
  for (const credential of literalCredentials(entry)) parts.secrets.hold(credential);
  return entry;
}
