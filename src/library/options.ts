// A program's options, as the engine takes them.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { BelayOptions } from '../belay.ts';
import { resolvePath } from '../engine/config/layers.ts';
import { belayHome } from '../engine/config/load.ts';
import { configSchema } from '../engine/config/schema.ts';
import { errorText } from '../engine/conversation/messages.ts';
import { isObject } from '../engine/is-object.ts';
import { connectionTarget } from '../engine/models/providers.ts';
import type * as api from './api.ts';
import { badOption, checkOptions } from './error.ts';
import { toolsOf } from './tools.ts';

/**
 * A model that names a variable for its key is given no other key from the environment. This
 * variable is never set, so the key comes from `keyPort`.
 */
const KEY_IN_CODE = '${BELAY_KEY_GIVEN_IN_CODE}';
const KNOWN = ['model', 'tools', 'builtInTools', 'folders', 'home', 'settings', 'log'];

function folderAt(given: string): string {
  const path = resolvePath(given);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  throw badOption(`${path} is not a folder.`);
}

/** As a named model, it takes no key or limit from the service of the user's config. */
function modelSettings(model: api.Model | string): Record<string, unknown> {
  if (typeof model === 'string') return { model };
  const { name, apiKey, ...service } = model;
  if (!name) throw badOption('"model" needs a "name".');
  const entry = { ...service, model: name, apiKey: apiKey ? KEY_IN_CODE : undefined };
  return { model: name, models: { [name]: entry } };
}

/** The key is for the service that it was given with, and no other. */
function keyPort(model: api.Model | string | undefined): BelayOptions['apiKey'] {
  return async (baseUrl) => {
    if (typeof model !== 'object') return undefined;
    const provider = model.provider?.trim().toLowerCase();
    const service = { provider, baseUrl: model.baseUrl } as Parameters<typeof connectionTarget>[0];
    return connectionTarget(service)?.baseUrl === baseUrl ? model.apiKey : undefined;
  };
}

function flagsOf({ model, settings = {} }: api.BelayOptions): BelayOptions['flags'] {
  const unknown = Object.keys(settings).find((key) => !Object.hasOwn(configSchema.shape, key));
  if (unknown) throw badOption(`"${unknown}" is not a setting.`);
  // A program's prompts need not be its owner's, so nothing is learned from them unasked.
  const given = settings.memory ?? {};
  const memory = isObject(given) ? { ...given, enabled: given.enabled ?? false } : given;
  return { ...settings, memory, ...(model && modelSettings(model)) };
}

function logTo(log: NonNullable<api.BelayOptions['log']>): BelayOptions['log'] {
  // The config is read for each turn, and its faults need saying only once.
  const said = new Set<string>();
  return {
    info: () => {},
    warn(message) {
      if (!said.has(message)) log.warn(message);
      said.add(message);
    },
    error: (error) => log.error(errorText(error)),
  };
}

export function engineOptions(options: api.BelayOptions): BelayOptions {
  checkOptions(options, KNOWN);
  const { model, home, folders = ['.'], log = console } = options;
  const paths = folders.map(folderAt);
  return {
    // What users let their own agent do, they have not let a program's.
    home: home ? resolvePath(home) : join(belayHome(), 'library'),
    standsAlone: true,
    folders: () => paths,
    tools: toolsOf(options),
    flags: flagsOf(options),
    flagsName: 'The call of createBelay',
    apiKey: keyPort(model),
    log: logTo(log),
  };
}
