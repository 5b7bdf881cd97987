// The size of a model's context, from a service that tells it. No request waits for this.
import { lookUp } from './look-up.ts';
import type { ModelSpec } from './model.ts';
import { PROVIDERS } from './providers.ts';

type Entry = Record<string, unknown>;

/** The command line cannot end before a look-up has. */
const LOOK_UP_MS = 5000;

const windows = new Map<string, number>();

function keyOf({ baseUrl, model }: ModelSpec): string {
  return `${baseUrl} ${model}`;
}

export function knownWindow(spec: ModelSpec): number | undefined {
  return windows.get(keyOf(spec));
}

/** An answer is a list of models, or is about the one model that was asked for or is served. */
function entryFor(model: string, answer: Entry): Entry | undefined {
  const list = answer.data ?? answer.models;
  if (!Array.isArray(list)) return (answer.default_generation_settings as Entry) ?? answer;
  return list.find(({ id, name }) => [model, `${model}:latest`].includes(id ?? name));
}

export async function lookUpWindow(spec: ModelSpec): Promise<void> {
  const { window, local } = PROVIDERS[spec.provider];
  // A local server may have been started anew with another size.
  if (!window || (!local && knownWindow(spec))) return;
  const path = window.path.replace('{model}', encodeURIComponent(spec.model));
  try {
    const answer = await lookUp<Entry>(spec, path, AbortSignal.timeout(LOOK_UP_MS));
    const tokens = entryFor(spec.model, answer)?.[window.field];
    if (typeof tokens === 'number' && tokens > 0) windows.set(keyOf(spec), tokens);
  } catch {
    // Then an overflow will tell the size.
  }
}
