import { hash } from 'node:crypto';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { chosenModel, serviceOf } from '../models/chosen.ts';
import { type Log, workspaceOf } from '../ports.ts';
import { asApi, readRemoteAgents, type RemoteAgentConfig } from './a2a.ts';
import { type ApiConfig, apiCredentials, readApis } from './apis.ts';
import { type FormToolConfig, readFormTools } from './form-tools.ts';
import { readJsoncFile } from './jsonc-file.ts';
import { type Layer, layerOf, overlay } from './layers.ts';
import type { Mistake } from './mistake.ts';
import { credentialVariables, literalCredentials } from './references.ts';
import { type Config, configSchema, settingsSchema, USER_KEYS, variableIn } from './schema.ts';
import { followScripts, readScripts, type ScriptFile } from './scripts.ts';
import type { Origin } from './section.ts';
import { readServers, type ServerConfig } from './servers.ts';
import { splitLayer, type TrustEntry, TrustFile } from './trust.ts';

type Values = Record<string, unknown>;

export interface ConfigSources {
  home: string;
  folders: string[];
  /** The editor's settings: the user's own, and those that came with the workspace. */
  settings?: () => Values;
  workspaceSettings?: () => Values;
  /** The command line's options. */
  flags?: Values;
  /** What a mistake in them is said to stand in, if not the command line. */
  flagsName?: string;
  /** Takes the project at its word, for this run only. */
  trustProject?: boolean;
  /** Leaves out the servers, rules and skills that the user keeps for other programs, such as Kiro. */
  standsAlone?: boolean;
  /** Variables that hold the host's own secrets. They are treated as those that the config names. */
  secretVariables?: string[];
  log: Log;
}

export interface LoadedConfig extends Config {
  trust: {
    /** All of the project's that needs trust, whether all has it, and what is ignored meanwhile. */
    entries: TrustEntry[];
    granted: boolean;
    waiting: TrustEntry[];
    /** The project's model service was trusted and now waits, so the default is at another. */
    serviceLapsed: boolean;
  };
  /** The variables that the user's or a trusted source names as a credential. */
  secretVariables: string[];
  /** The credentials that are written out in them. */
  secretValues: string[];
  servers: ServerConfig[];
  disabledServers: ServerConfig[];
  apis: ApiConfig[];
  disabledApis: ApiConfig[];
  remoteAgents: RemoteAgentConfig[];
  disabledRemoteAgents: RemoteAgentConfig[];
  scripts: ScriptFile[];
  formTools: FormToolConfig[];
  /** Keys that are ignored. */
  mistakes: Mistake[];
}

interface Source extends Origin {
  layer: Layer;
}

export function belayHome(): string {
  return resolve(process.env.BELAY_HOME || join(homedir(), '.belay'));
}

/** The user's own config for one workspace, which stays out of its repository. */
export function personalFileOf({ home, folders }: Pick<ConfigSources, 'home' | 'folders'>): string {
  return join(home, 'workspaces', `${hash('sha256', workspaceOf(folders)).slice(0, 32)}.json`);
}

function fileOrigin(path: string, base: string | undefined): Origin {
  return { name: path, base, value: {}, ...readJsoncFile(path) };
}

/** Clearing a field in VS Code's settings editor leaves an empty value behind. */
function valuesOrigin(name: string, values: Values = {}, base?: string): Origin {
  const given = Object.entries(values).filter(([, value]) => value !== '' && value !== null);
  return { name, base, value: Object.fromEntries(given) };
}

function readOrigins(from: ConfigSources): Origin[] {
  const { home, folders, settings, workspaceSettings, flags } = from;
  const [folder] = folders;
  const userFile = join(home, 'config.json');
  const projectFile = folder ? join(folder, '.belay', 'config.json') : userFile;
  const { BELAY_BASE_URL, BELAY_MODEL } = process.env;
  return [
    fileOrigin(userFile, home),
    ...(projectFile === userFile
      ? []
      : [{ ...fileOrigin(projectFile, folder), fromProject: true }]),
    valuesOrigin('Settings', settings?.(), home),
    { ...valuesOrigin('Workspace settings', workspaceSettings?.(), folder), fromProject: true },
    fileOrigin(personalFileOf(from), folder),
    valuesOrigin('BELAY_BASE_URL', { baseUrl: BELAY_BASE_URL }),
    valuesOrigin('BELAY_MODEL', { model: BELAY_MODEL }),
    valuesOrigin(from.flagsName ?? 'The command line', flags, folder),
  ];
}

function sourceOf(origin: Origin): Source {
  const layer = layerOf(origin);
  if (origin.fromProject) for (const key of USER_KEYS) delete layer[key];
  // Memory is on unless somebody has switched it off, and a project cannot overrule them.
  if (origin.fromProject && layer.memory?.enabled) delete layer.memory;
  return { ...origin, layer };
}

function ignoredKeys({ name: file, value, lineOf, fromProject }: Origin): Mistake[] {
  if (!lineOf) return [];
  return Object.keys(value as object).flatMap((key) => {
    const isUsersOwn = fromProject && USER_KEYS.some((each) => each === key);
    if (!isUsersOwn && (key in configSchema.shape || key === '$schema')) return [];
    const why = isUsersOwn ? 'cannot be set by a project' : 'is not a setting';
    return { file, line: lineOf([key]), message: `"${key}" ${why}, and is ignored.`, mild: true };
  });
}

function merged(sources: Source[], defaults: Config): Config {
  return sources.map(({ layer }) => layer).reduce<Config>(overlay, defaults);
}

/** The settings without those of the project that need trust. */
function withoutDoubtful(sources: Source[], defaults: Config): [Config, TrustEntry[]] {
  const entries: TrustEntry[] = [];
  const own = merged(
    sources.filter(({ fromProject }) => !fromProject),
    defaults,
  );
  let config = defaults;
  for (const { name, layer, fromProject } of sources) {
    const split = fromProject
      ? splitLayer(name, layer, config, own)
      : { harmless: layer, entries: [] };
    entries.push(...split.entries);
    config = overlay(config, split.harmless);
  }
  return [config, entries];
}

function credentialsOf(
  sources: Source[],
  servers: ServerConfig[],
  apis: ApiConfig[],
): Pick<LoadedConfig, 'secretVariables' | 'secretValues'> {
  const models = sources.flatMap(({ layer }) => [layer, ...Object.values(layer.models ?? {})]);
  const ofApis = apis.map(apiCredentials);
  return {
    secretVariables: [
      ...models.flatMap((model) => (model?.apiKey ? variableIn(model.apiKey) : [])),
      ...servers.flatMap(({ entry }) => credentialVariables(entry)),
      ...ofApis.flatMap(({ variables }) => variables),
    ],
    secretValues: [
      ...servers.flatMap(({ entry }) => literalCredentials(entry)),
      ...ofApis.flatMap(({ values }) => values),
    ],
  };
}

export function loadConfig(from: ConfigSources): LoadedConfig {
  const sources = readOrigins(from).map(sourceOf);
  const mistakes = sources.flatMap(ignoredKeys);
  for (const { file, line, message } of mistakes)
    from.log.warn(`${file}, line ${line}: ${message}`);

  const defaults = settingsSchema.parse({}, { jitless: true });
  const [cautious, doubtful] = withoutDoubtful(sources, defaults);
  const sections = {
    servers: readServers(sources, from.folders[0], from.standsAlone),
    apis: readApis(sources),
    remoteAgents: readRemoteAgents(sources),
    scripts: readScripts(from.home, from.folders[0]),
  };
  const entries = [...doubtful, ...Object.values(sections).flatMap((each) => each.entries)];
  const trustFile = trustFileOf(from);
  followScripts(trustFile, sections.scripts.entries);
  const lacking = from.trustProject ? [] : trustFile.lacking(entries);
  // An API or a script stands alone. Settings and servers can amend each other, and so go together.
  const together = [...doubtful, ...sections.servers.entries];
  const granted = !together.some((entry) => lacking.includes(entry));
  const waiting = entries.filter((each) =>
    together.includes(each) ? !granted : lacking.includes(each),
  );
  const isTrusted = (entry: TrustEntry): boolean =>
    !waiting.some(({ source, key }) => source === entry.source && key === entry.key);

  const allServers = sections.servers.inEffect(isTrusted);
  const servers = allServers.filter(({ entry }) => !entry.disabled);
  const allApis = sections.apis.inEffect(isTrusted);
  const apis = allApis.filter(({ entry }) => !entry.disabled);
  const allAgents = sections.remoteAgents.inEffect(isTrusted);
  const remoteAgents = allAgents.filter(({ entry }) => !entry.disabled);
  // What is switched off still has credentials. But a project may bring a disabled entry without
  // trust, and must not get to mask and withhold whatever it names there.
  const vouched = allServers.filter(
    ({ name, entry, fromProject }) =>
      !entry.disabled ||
      !fromProject ||
      (granted && together.some(({ key }) => key === `mcpServers.${name}`)),
  );
  const vouchedApis = [
    ...sections.apis.own,
    ...sections.remoteAgents.own.map(asApi),
    ...[...apis, ...remoteAgents.map(asApi)].filter(({ fromProject }) => fromProject),
  ];
  const heeded = sources.filter(({ fromProject }) => granted || !fromProject);
  const credentials = credentialsOf(heeded, vouched, vouchedApis);
  credentials.secretVariables.push(...(from.secretVariables ?? []));
  const whole = merged(sources, defaults);
  const serviceLapsed =
    !granted &&
    trustFile.hasService() &&
    serviceOf(chosenModel(whole)) !== serviceOf(chosenModel(cautious));
  return {
    ...(granted ? whole : cautious),
    ...credentials,
    servers,
    disabledServers: allServers.filter(({ entry }) => entry.disabled),
    apis,
    disabledApis: allApis.filter(({ entry }) => entry.disabled),
    remoteAgents,
    disabledRemoteAgents: allAgents.filter(({ entry }) => entry.disabled),
    scripts: sections.scripts.inEffect(isTrusted),
    formTools: readFormTools(sources),
    trust: { entries, granted: waiting.length === 0, waiting, serviceLapsed },
    mistakes,
  };
}

export function trustFileOf({ home, folders }: Pick<ConfigSources, 'home' | 'folders'>): TrustFile {
  return new TrustFile(home, workspaceOf(folders));
}
