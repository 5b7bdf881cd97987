// What a first run can offer: servers on this machine, and keys in the environment.
import { listModels } from './open.ts';
import {
  connectionTarget,
  PROVIDER_IDS,
  type ProviderId,
  PROVIDERS,
  type Target,
} from './providers.ts';

/** A port that nothing listens on refuses at once. This is for one that hangs. */
const PATIENCE_MS = 1000;

export interface LocalServer extends Target {
  models: string[];
}

export interface KeyVariable {
  provider: ProviderId;
  variable: string;
}

/** The presets' own ports, unless `BELAY_LOCAL_SERVERS` lists other URLs, or says `none`. */
export function placesToLook(listed = process.env.BELAY_LOCAL_SERVERS): Target[] {
  if (listed !== undefined) {
    const urls = listed.split(/[\s,]+/).filter((url) => /^https?:/.test(url) && URL.canParse(url));
    return urls.flatMap((baseUrl) => connectionTarget({ baseUrl }) ?? []);
  }
  return PROVIDER_IDS.filter((provider) => PROVIDERS[provider].local).flatMap((provider) =>
    PROVIDERS[provider].urls.map(({ url }) => ({ provider, baseUrl: url })),
  );
}

/** Those that list models. No key is sent, since anything may listen there. */
export async function localServers(): Promise<LocalServer[]> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const asked = placesToLook().map(async (target) => ({
    ...target,
    models: await listModels(target, signal).catch(() => []),
  }));
  return (await Promise.all(asked)).filter(({ models }) => models.length > 0);
}

export function keyVariables(): KeyVariable[] {
  return PROVIDER_IDS.flatMap((provider) => {
    const variable = PROVIDERS[provider].keyVariable;
    return variable && process.env[variable]?.trim() ? { provider, variable } : [];
  });
}
