import type { Belay } from '../belay.ts';
import type { LoadedConfig } from '../engine/config/load.ts';

/** Undefined while the config has a mistake. Problems and the next turn report that. */
export function readableConfig(belay: Belay): LoadedConfig | undefined {
  try {
    return belay.config();
  } catch {
    return undefined;
  }
}
