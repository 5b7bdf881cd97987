// What one source of settings sets, and how that lies over what came before.
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { isObject } from '../is-object.ts';
import { connectionTarget } from '../models/providers.ts';
import { configMistake, mistakesIn } from './jsonc-file.ts';
import { type Config, settingsSchema } from './schema.ts';
import type { Origin } from './section.ts';

type Values = Record<string, unknown>;

export type Layer = {
  [Key in keyof Config]?: Config[Key] extends object ? Partial<Config[Key]> : Config[Key];
};

/** Lists add up, but for these: two lists of what alone is allowed would allow more than either. */
const REPLACING = ['write.allow', 'json.allow'];

/** `~` is the user's home. */
export function resolvePath(path: string, base = ''): string {
  return resolve(
    base,
    path.replace(/^~(?=$|[\\/])/, () => homedir()),
  );
}

function onlyGiven(checked: Values, given: Values): Values {
  const entries = Object.entries(checked).filter(([key]) => given[key] !== undefined);
  return Object.fromEntries(
    entries.map(([key, value]) => {
      const inner = given[key];
      return [key, isObject(value) && isObject(inner) ? onlyGiven(value, inner) : value];
    }),
  );
}

/** Returns only the values that this source sets, so that no default hides an earlier layer. */
export function layerOf({ name, value, lineOf, base }: Origin): Layer {
  // Most sources set nothing, and the config is read for each message.
  if (isObject(value) && Object.keys(value).length === 0) return {};
  const { data, error } = settingsSchema.safeParse(value, { jitless: true });
  if (error) throw configMistake(name, mistakesIn(error.issues, lineOf));
  data.systemPromptFile &&= resolvePath(data.systemPromptFile, base);
  data.skills.paths = data.skills.paths.map((path) => resolvePath(path, base));
  return onlyGiven(data, value as Values);
}

function merge(below: unknown, above: unknown, key: string): unknown {
  if (Array.isArray(below) && Array.isArray(above)) {
    // A group's members are not added to either: it is given as a whole.
    if (key.startsWith('ssh.groups.')) return above;
    if (REPLACING.includes(key)) return above.length > 0 ? above : below;
    return [...below, ...above];
  }
  if (!isObject(below) || !isObject(above)) return above;
  // Half of a model from each of two layers could send one service's key to another.
  if (key === 'price' || /^(models|agents)\./.test(key)) return above;
  const merged = Object.entries(above).map(([name, value]) => [
    name,
    merge(below[name], value, key ? `${key}.${name}` : name),
  ]);
  return { ...below, ...Object.fromEntries(merged) };
}

/** What was said of one service or model does not hold for the one that `layer` puts in its place. */
function outdatedBy({ provider, baseUrl, model }: Layer, below: Config): (keyof Config)[] {
  const keys: (keyof Config)[] = [];
  if (model && below.model && model !== below.model) keys.push('price');
  if (!provider && !baseUrl) return keys;
  // A provider, a URL and a key belong together: some from each of two layers would mix services.
  keys.push('provider', 'baseUrl', 'apiKey');
  const before = connectionTarget(below);
  if (before && before.baseUrl !== connectionTarget({ provider, baseUrl })?.baseUrl) {
    keys.push('api', 'contextTokens', 'price');
  }
  return keys;
}

export function overlay(below: Config, layer: Layer): Config {
  const kept: Values = { ...below };
  for (const key of outdatedBy(layer, below)) kept[key] = undefined;
  return merge(kept, layer, '') as Config;
}
