import type { LoadedConfig } from '../config/load.ts';
import type { Models } from '../models/models.ts';
import type { Ports } from '../ports.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import type { Store } from '../store/store.ts';

export interface MemoryParts {
  home: string;
  config(): LoadedConfig;
  models: Models;
  ports: Ports;
  secrets: Secrets;
  store: Store;
  /** Resolves once each turn that has shown its `done` has also been handed to `afterTurn`. */
  turnsEnded(): Promise<void>;
}
