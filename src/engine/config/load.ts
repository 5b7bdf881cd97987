import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Log } from '../ports.ts';
import { configMistake, type JsoncFile, readJsoncFile } from './jsonc-file.ts';
import { type Config, configSchema, USER_ONLY_KEYS } from './schema.ts';

export interface ConfigSources {
  home: string;
  folders: string[];
  settings?: () => Record<string, unknown>;
  log: Log;
}

type Layer = Partial<Config>;

export function belayHome(): string {
  return resolve(process.env.BELAY_HOME || join(homedir(), '.belay'));
}

/** Returns only the values that this source sets, so that no default hides an earlier layer. */
function checkLayer(source: string, value: unknown, lineOf?: JsoncFile['lineOf']): Layer {
  const { data, error } = configSchema.safeParse(value);
  if (error) {
    const mistakes = error.issues.map(({ path, message }) => {
      const line = lineOf && `line ${lineOf(path as string[])}`;
      return [line, path.join('.'), message].filter(Boolean).join(': ');
    });
    throw configMistake(source, mistakes.join('; '));
  }
  const given = value as Record<string, unknown>;
  return Object.fromEntries(Object.entries(data).filter(([key]) => given[key] !== undefined));
}

function fileLayer(path: string, log: Log): Layer {
  const file = readJsoncFile(path);
  if (!file) return {};
  const layer = checkLayer(path, file.value, file.lineOf);
  for (const key of Object.keys(file.value as object)) {
    if (key in layer || key === '$schema') continue;
    log.warn(`${path}, line ${file.lineOf([key])}: "${key}" is not a setting, and is ignored.`);
  }
  return layer;
}

function projectLayer(path: string, log: Log): Layer {
  const layer = fileLayer(path, log);
  for (const key of USER_ONLY_KEYS.filter((name) => name in layer)) {
    log.warn(`${path}: a project cannot set "${key}", so it is ignored.`);
    delete layer[key];
  }
  return layer;
}

/** Clearing a field in VS Code's settings editor leaves an empty value behind. */
function withoutBlanks(values: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(values).filter(([, value]) => value !== '' && value !== null),
  );
}

function environmentLayer(): Layer {
  const { BELAY_BASE_URL, BELAY_MODEL } = process.env;
  return {
    ...checkLayer('BELAY_BASE_URL', withoutBlanks({ baseUrl: BELAY_BASE_URL })),
    ...checkLayer('BELAY_MODEL', withoutBlanks({ model: BELAY_MODEL })),
  };
}

function overlay(below: Config, layer: Layer): Config {
  // A provider and a URL belong together: one from each of two layers would mix two services.
  const changesService = layer.provider ?? layer.baseUrl;
  return { ...below, ...(changesService && { provider: undefined, baseUrl: undefined }), ...layer };
}

export function loadConfig({ home, folders, settings, log }: ConfigSources): Config {
  const userFile = join(home, 'config.json');
  const projectFile = folders[0] && join(folders[0], '.belay', 'config.json');
  const layers = [
    fileLayer(userFile, log),
    projectFile && projectFile !== userFile ? projectLayer(projectFile, log) : {},
    checkLayer('Settings', withoutBlanks(settings?.() ?? {})),
    environmentLayer(),
  ];
  return layers.reduce<Config>(overlay, configSchema.parse({}));
}
