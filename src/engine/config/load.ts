import { hash } from 'node:crypto';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { chosenModel, serviceOf } from '../models/chosen.ts';
import { type Log, workspaceOf } from '../ports.ts';
import { asApi, readRemoteAgents, type RemoteAgentConfig } from './a2a.ts';
import { type ApiConfig, readApis } from './apis.ts';
import { type Credentials, credentialsOf } from './credentials.ts';
import { type FormToolConfig, readFormTools } from './form-tools.ts';
import { readJsoncFile } from './jsonc-file.ts';
import { type Layer, layerOf, overlay } from './layers.ts';
import type { Mistake } from './mistake.ts';
import { type Config, configSchema, settingsSchema, USER_KEYS } from './schema.ts';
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

export interface LoadedConfig extends Config, Credentials {
  trust: {
    /** All of the project's that needs trust, whether all has it, and what is ignored meanwhile. */
    entries: TrustEntry[];
    granted: boolean;
    waiting: TrustEntry[];
    /** The project's model service was trusted and now waits, so the default is at another. */
    serviceLapsed: boolean;
  };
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
    if (!isUsersOwn && (Object.hasOwn(configSchema.shape, key) || key === '$schema')) return [];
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

function sectionsOf(sources: Source[], { home, folders, standsAlone }: ConfigSources) {
  return {
    servers: readServers(sources, folders[0], standsAlone),
    apis: readApis(sources),
    remoteAgents: readRemoteAgents(sources),
    scripts: readScripts(home, folders[0]),
  };
}

type Sections = ReturnType<typeof sectionsOf>;

interface Verdict {
  entries: TrustEntry[];
  waiting: TrustEntry[];
  /** The project's settings and servers count. They can amend each other, and so go together. */
  settingsCount: boolean;
  isTrusted(entry: TrustEntry): boolean;
}

/** What of the project's has the user's trust. An API, an agent or a script stands alone. */
function judgeTrust(settings: TrustEntry[], sections: Sections, from: ConfigSources): Verdict {
  const trustFile = trustFileOf(from);
  followScripts(trustFile, sections.scripts.entries);
  const entries = [...settings, ...Object.values(sections).flatMap((each) => each.entries)];
  const lacking = from.trustProject ? [] : trustFile.lacking(entries);
  const together = [...settings, ...sections.servers.entries];
  const settingsCount = !together.some((entry) => lacking.includes(entry));
  const waiting = entries.filter((each) =>
    together.includes(each) ? !settingsCount : lacking.includes(each),
  );
  const isTrusted = (entry: TrustEntry): boolean =>
    !waiting.some(({ source, key }) => source === entry.source && key === entry.key);
  return { entries, waiting, settingsCount, isTrusted };
}

function isOn({ entry }: { entry: { disabled?: boolean } }): boolean {
  return !entry.disabled;
}

function onAndOff<Item extends Parameters<typeof isOn>[0]>(items: Item[]): [Item[], Item[]] {
  return [items.filter(isOn), items.filter((item) => !isOn(item))];
}

/**
 * What is switched off still has credentials. But a project may bring a disabled entry without
 * trust, and must not get to mask and withhold whatever it names there.
 */
function vouchedCredentials(sources: Source[], sections: Sections, verdict: Verdict): Credentials {
  const { servers, apis, remoteAgents } = sections;
  const { settingsCount, isTrusted } = verdict;
  const wasShown = ({ name }: ServerConfig): boolean =>
    settingsCount && servers.entries.some(({ key }) => key === `mcpServers.${name}`);
  const inEffect = [...apis.inEffect(isTrusted), ...remoteAgents.inEffect(isTrusted).map(asApi)];
  return credentialsOf(
    sources.flatMap(({ layer, fromProject }) => (settingsCount || !fromProject ? layer : [])),
    servers.inEffect(isTrusted).filter((each) => isOn(each) || !each.fromProject || wasShown(each)),
    [
      ...apis.own,
      ...remoteAgents.own.map(asApi),
      ...inEffect.filter((each) => each.fromProject && isOn(each)),
    ],
  );
}

export function loadConfig(from: ConfigSources): LoadedConfig {
  const sources = readOrigins(from).map(sourceOf);
  const mistakes = sources.flatMap(ignoredKeys);
  for (const { file, line, message } of mistakes) {
    from.log.warn(`${file}, line ${line}: ${message}`);
  }

  const defaults = settingsSchema.parse({}, { jitless: true });
  const whole = merged(sources, defaults);
  const [cautious, doubtful] = withoutDoubtful(sources, defaults);
  const sections = sectionsOf(sources, from);
  const verdict = judgeTrust(doubtful, sections, from);
  const { entries, waiting, settingsCount, isTrusted } = verdict;
  const serviceLapsed =
    !settingsCount &&
    trustFileOf(from).hasService() &&
    serviceOf(chosenModel(whole)) !== serviceOf(chosenModel(cautious));

  const [servers, disabledServers] = onAndOff(sections.servers.inEffect(isTrusted));
  const [apis, disabledApis] = onAndOff(sections.apis.inEffect(isTrusted));
  const [remoteAgents, disabledRemoteAgents] = onAndOff(sections.remoteAgents.inEffect(isTrusted));
  const { secretVariables, secretValues } = vouchedCredentials(sources, sections, verdict);
  return {
    ...(settingsCount ? whole : cautious),
    secretVariables: [...secretVariables, ...(from.secretVariables ?? [])],
    secretValues,
    servers,
    disabledServers,
    apis,
    disabledApis,
    remoteAgents,
    disabledRemoteAgents,
    scripts: sections.scripts.inEffect(isTrusted),
    formTools: readFormTools(sources),
    trust: { entries, granted: waiting.length === 0, waiting, serviceLapsed },
    mistakes,
  };
}

export function trustFileOf({ home, folders }: Pick<ConfigSources, 'home' | 'folders'>): TrustFile {
  return new TrustFile(home, workspaceOf(folders));
}
