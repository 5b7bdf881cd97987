// The way into memory. All else of it loads on use.
import type { LoadedConfig } from '../config/load.ts';
import type { Event } from '../conversation/events.ts';
import type { Models } from '../models/models.ts';
import type { Ports } from '../ports.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import type { Journal } from '../store/journal.ts';
import type { Store } from '../store/store.ts';
import type { MemoryBook } from './types.ts';

export interface MemoryParts {
  home: string;
  config(): LoadedConfig;
  models: Models;
  ports: Ports;
  secrets: Secrets;
  store: Store;
}

export class Memories {
  constructor(_parts: MemoryParts) {
    void _parts;
  }

  book(): Promise<MemoryBook> {
    return Promise.reject(new Error('Not built yet.'));
  }

  /** After this process has learned, edited or forgotten something. Returns how to stop. */
  onChange(_listener: () => void): () => void {
    return () => {};
  }

  /** Before each round. It adds to the log once for a message at most, and never rejects. */
  async recall(_config: LoadedConfig, _journal: Journal): Promise<void> {}

  /** Starts to learn in the background, if the last turn of `events` did real work. */
  afterTurn(_conversation: string, _events: readonly Event[]): void {}

  /** The changes of these turns were undone. */
  afterUndo(_conversation: string): void {}

  /** Resolves once nothing is being learned. */
  async idle(): Promise<void> {}

  async close(): Promise<void> {}
}
