// The MCP servers of every source. A mistake takes down its own file or entry, and nothing else.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { errorText } from '../conversation/messages.ts';
import { isObject } from '../is-object.ts';
import { configMistake, lineIn, mistakesIn, readJsoncFile } from './jsonc-file.ts';
import { referencesOf } from './references.ts';
import type { Origin, Section } from './section.ts';
import { type Input, inputSchema, type ServerEntry, serverSchema } from './server-schema.ts';
import type { TrustEntry } from './trust.ts';

export interface ServerConfig {
  name: string;
  /** The file or the settings that it stands in. */
  source: string;
  line?: number;
  fromProject: boolean;
  entry: ServerEntry;
  /** Those that the entry refers to. */
  inputs: Input[];
  /** Why it cannot be used. */
  mistake?: string;
}

/** A later one overrides an earlier. */
const PROJECT_FILES = ['.kiro/settings/mcp.json', '.vscode/mcp.json', '.mcp.json'];
const MAX_SERVERS = 200;
/** An entry of these keys alone amends the server of its name, wherever that stands. */
const AMENDING = ['disabled', 'disabledTools', 'risk', 'timeout'];

function amends({ entry }: ServerConfig): boolean {
  return entry.command === undefined && entry.url === undefined;
}

function flawOf({ command, url, type }: ServerEntry, given: object): string | undefined {
  const keys = Object.keys(given);
  if ('sandboxEnabled' in given && given.sandboxEnabled) {
    return 'it asks for a sandbox, which Belay does not have';
  }
  if (command && url) return 'expected "command" or "url", not both';
  if (command) return type && type !== 'stdio' ? `the type "${type}" needs "url"` : undefined;
  if (url) return type === 'stdio' ? 'the type "stdio" needs "command"' : undefined;
  const isAmendment = keys.length > 0 && keys.every((key) => AMENDING.includes(key));
  return isAmendment ? undefined : 'expected "command" or "url"';
}

function broken(name: string, origin: Omit<Origin, 'value'>, mistake: string): ServerConfig {
  const { name: source, fromProject = false } = origin;
  return { name, source, fromProject, entry: {}, inputs: [], mistake };
}

function inputsOf(entry: ServerEntry, declared: unknown): Input[] {
  const used = referencesOf(entry).flatMap(({ kind, name }) => (kind === 'input' ? name : []));
  return [declared ?? []]
    .flat()
    .flatMap((input) => inputSchema.safeParse(input).data ?? [])
    .filter(({ id }) => used.includes(id));
}

/** `key` is where this source keeps its servers. */
export function serversIn(origin: Origin, key = 'mcpServers'): ServerConfig[] {
  const { name: source, value, fromProject = false, lineOf } = origin;
  const fail = (name: string, issues: Parameters<typeof mistakesIn>[0]): ServerConfig => ({
    ...broken(name, origin, configMistake(source, mistakesIn(issues, lineOf)).message),
    line: lineOf?.((issues[0]?.path ?? []) as string[]),
  });
  if (!isObject(value)) return [fail(source, [{ path: [], message: 'expected an object' }])];
  const servers = value[key] ?? {};
  if (!isObject(servers) || Object.keys(servers).length > MAX_SERVERS) {
    const message = `expected an object with up to ${MAX_SERVERS} servers`;
    return [fail(source, [{ path: [key], message }])];
  }
  return Object.entries(servers).map(([name, given]) => {
    const { data: entry, error } = serverSchema.safeParse(given);
    if (error) {
      const issues = error.issues.map((each) => ({ ...each, path: [key, name, ...each.path] }));
      return fail(name, issues);
    }
    const flaw = flawOf(entry, given as object);
    if (flaw) return fail(name, [{ path: [key, name], message: flaw }]);
    const inputs = inputsOf(entry, value.inputs);
    return { name, source, line: lineOf?.([key, name]), fromProject, entry, inputs };
  });
}

function serversInFile(path: string, fromProject: boolean): ServerConfig[] {
  const origin = { name: path, fromProject };
  try {
    const file = readJsoncFile(path);
    if (!file) return [];
    const key = isObject(file.value) && 'servers' in file.value ? 'servers' : 'mcpServers';
    return serversIn({ ...origin, ...file }, key);
  } catch (error) {
    return [{ ...broken(path, origin, errorText(error)), line: lineIn(errorText(error)) }];
  }
}

/** The files of other programs that are read, the user's first. */
export function serverFiles(folder: string | undefined): [string, ...string[]] {
  const projectFiles = folder ? PROJECT_FILES.map((file) => join(folder, file)) : [];
  return [join(homedir(), '.kiro/settings/mcp.json'), ...projectFiles];
}

/** All the user's, then all the project's. Within each, Belay's own sources come last. */
function allServers(own: Origin[], folder?: string, standsAlone = false): ServerConfig[] {
  const [userFile, ...projectFiles] = serverFiles(folder);
  const inOwn = own.flatMap((origin) => serversIn(origin));
  return [
    ...(standsAlone ? [] : serversInFile(userFile, false)),
    ...inOwn.filter(({ fromProject }) => !fromProject),
    ...projectFiles.flatMap((path) => (path === userFile ? [] : serversInFile(path, true))),
    ...inOwn.filter(({ fromProject }) => fromProject),
  ];
}

/** A disabled server does nothing, unless it replaces one of the user's or an entry enables it. */
function needsTrust(server: ServerConfig, all: ServerConfig[]): boolean {
  if (!server.fromProject || server.mistake) return false;
  const namesakes = all.filter(({ name }) => name === server.name);
  return namesakes.some(({ fromProject, entry }) => !fromProject || !entry.disabled);
}

function trustEntryOf({ name, source, entry, inputs }: ServerConfig): TrustEntry {
  const value = inputs.length > 0 ? { ...entry, inputs } : entry;
  return { source, key: `mcpServers.${name}`, value };
}

/** One for each name. */
function serversInEffect(all: ServerConfig[]): ServerConfig[] {
  const sound = all.filter(({ mistake }) => !mistake);
  const byName = new Map(sound.filter((each) => !amends(each)).map((each) => [each.name, each]));
  // The user has the last word on what a project's server may do.
  const amendments = sound.filter(amends).sort((a, b) => +b.fromProject - +a.fromProject);
  for (const { name, entry, fromProject } of amendments) {
    const server = byName.get(name);
    if (!server) continue;
    const disabledTools = [server.entry, entry].flatMap((each) => each.disabledTools ?? []);
    // Trust shows the levels that a project adds, and not those that it would take away.
    const risk = fromProject &&
      server.entry.risk && { risk: { ...entry.risk, ...server.entry.risk } };
    byName.set(name, { ...server, entry: { ...server.entry, ...entry, ...risk, disabledTools } });
  }
  for (const server of all.filter(({ mistake }) => mistake)) {
    const name = byName.has(server.name) ? `${server.name} (${server.source})` : server.name;
    byName.set(name, { ...server, name });
  }
  return [...byName.values()];
}

export function readServers(
  own: Origin[],
  folder?: string,
  standsAlone?: boolean,
): Section<ServerConfig> {
  const all = allServers(own, folder, standsAlone);
  const doubtful = all.filter((server) => needsTrust(server, all));
  return {
    entries: doubtful.map(trustEntryOf),
    inEffect: (isTrusted) =>
      serversInEffect(
        all.filter((each) => !doubtful.includes(each) || isTrusted(trustEntryOf(each))),
      ),
  };
}
