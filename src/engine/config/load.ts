import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type Log, workspaceOf } from '../ports.ts';
import { configMistake, type JsoncFile, mistakesIn, readJsoncFile } from './jsonc-file.ts';
import { credentialVariables, literalCredentials } from './references.ts';
import { type Config, configSchema, settingsSchema, variableIn } from './schema.ts';
import {
  needsTrust,
  type Origin,
  readServers,
  type ServerConfig,
  serversInEffect,
  trustEntryOf,
} from './servers.ts';
import { type Layer, splitLayer, type TrustEntry, TrustFile } from './trust.ts';

type Values = Record<string, unknown>;

export interface ConfigSources {
  home: string;
  folders: string[];
  /** The editor's settings: the user's own, and those that came with the workspace. */
  settings?: () => Values;
  workspaceSettings?: () => Values;
  /** The command line's options. */
  flags?: Values;
  /** Takes the project at its word, for this run only. */
  trustProject?: boolean;
  log: Log;
}

export interface LoadedConfig extends Config {
  /** The project's settings that need trust, and whether they have it and so are in effect. */
  trust: { entries: TrustEntry[]; granted: boolean };
  /** The variables that any source in effect names as a credential. */
  secretVariables: string[];
  /** The credentials that are written out in them. */
  secretValues: string[];
  servers: ServerConfig[];
}

interface Source extends Origin {
  layer: Layer;
}

export function belayHome(): string {
  return resolve(process.env.BELAY_HOME || join(homedir(), '.belay'));
}

/** Returns only the values that this source sets, so that no default hides an earlier layer. */
function checkLayer(source: string, value: unknown, lineOf?: JsoncFile['lineOf']): Layer {
  const { data, error } = settingsSchema.safeParse(value);
  if (error) throw configMistake(source, mistakesIn(error.issues, lineOf));
  const given = value as Record<string, unknown>;
  return Object.fromEntries(Object.entries(data).filter(([key]) => given[key] !== undefined));
}

function fileSource(path: string, log: Log): Source {
  const file = readJsoncFile(path);
  if (!file) return { name: path, value: {}, layer: {} };
  const layer = checkLayer(path, file.value, file.lineOf);
  for (const key of Object.keys(file.value as object)) {
    if (key in configSchema.shape || key === '$schema') continue;
    log.warn(`${path}, line ${file.lineOf([key])}: "${key}" is not a setting, and is ignored.`);
  }
  return { name: path, ...file, layer };
}

/** Clearing a field in VS Code's settings editor leaves an empty value behind. */
function withoutBlanks(values: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(values).filter(([, value]) => value !== '' && value !== null),
  );
}

function overlay(below: Config, layer: Layer): Config {
  // A provider, a URL and a key belong together: some from each of two layers would mix services.
  const service = (layer.provider ?? layer.baseUrl) && {
    provider: undefined,
    baseUrl: undefined,
    apiKey: undefined,
  };
  const joined = (list: keyof Config['permissions']): string[] => [
    ...below.permissions[list],
    ...(layer.permissions?.[list] ?? []),
  ];
  return {
    ...below,
    ...service,
    ...layer,
    permissions: { allow: joined('allow'), ask: joined('ask'), deny: joined('deny') },
    write: layer.write?.allow?.length ? layer.write : below.write,
    ssh: {
      groups: { ...below.ssh.groups, ...layer.ssh?.groups },
      strict: [...below.ssh.strict, ...(layer.ssh?.strict ?? [])],
    },
  };
}

function readSources({
  home,
  folders,
  settings,
  workspaceSettings,
  flags,
  log,
}: ConfigSources): Source[] {
  const userFile = join(home, 'config.json');
  const projectFile = folders[0] ? join(folders[0], '.belay', 'config.json') : userFile;
  const values = (name: string, given: Values = {}): Source => ({
    name,
    value: given,
    layer: checkLayer(name, withoutBlanks(given)),
  });
  const { BELAY_BASE_URL, BELAY_MODEL } = process.env;
  return [
    fileSource(userFile, log),
    ...(projectFile === userFile ? [] : [{ ...fileSource(projectFile, log), fromProject: true }]),
    values('Settings', settings?.()),
    { ...values('Workspace settings', workspaceSettings?.()), fromProject: true },
    values('BELAY_BASE_URL', { baseUrl: BELAY_BASE_URL }),
    values('BELAY_MODEL', { model: BELAY_MODEL }),
    values('The command line', flags),
  ];
}

export function loadConfig(from: ConfigSources): LoadedConfig {
  const sources = readSources(from);
  const defaults = settingsSchema.parse({});
  const entries: TrustEntry[] = [];
  let cautious = defaults;
  for (const { name, layer, fromProject } of sources) {
    const split = fromProject
      ? splitLayer(name, layer, cautious)
      : { harmless: layer, entries: [] };
    entries.push(...split.entries);
    cautious = overlay(cautious, split.harmless);
  }
  const allServers = readServers(sources, from.folders[0]);
  const doubtful = allServers.filter((server) => needsTrust(server, allServers));
  entries.push(...doubtful.map(trustEntryOf));
  const granted =
    entries.length === 0 || from.trustProject === true || trustFileOf(from).covers(entries);
  const config = granted
    ? sources.map(({ layer }) => layer).reduce<Config>(overlay, defaults)
    : cautious;
  const servers = serversInEffect(allServers.filter((each) => granted || !doubtful.includes(each)));
  const keyVariables = sources
    .filter(({ fromProject }) => granted || !fromProject)
    .flatMap(({ layer }) => (layer.apiKey ? variableIn(layer.apiKey) : []));
  return {
    ...config,
    servers,
    trust: { entries, granted },
    secretVariables: [
      ...keyVariables,
      ...servers.flatMap(({ entry }) => credentialVariables(entry)),
    ],
    secretValues: servers.flatMap(({ entry }) => literalCredentials(entry)),
  };
}

export function trustFileOf({ home, folders }: Pick<ConfigSources, 'home' | 'folders'>): TrustFile {
  return new TrustFile(home, workspaceOf(folders));
}
