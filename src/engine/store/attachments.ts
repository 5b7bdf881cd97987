import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Outputs } from './outputs.ts';

/** A conversation's large texts, kept beside the store: file versions and long output. */
export class Attachments {
  readonly outputs: Outputs;
  readonly #folder: string;

  constructor(home: string, conversation: string) {
    this.#folder = join(home, 'attachments', basename(conversation));
    this.outputs = new Outputs(join(home, 'attachments'), conversation);
  }

  /** Returns a name that depends on the text alone. */
  async save(text: string): Promise<string> {
    const name = createHash('sha256').update(text).digest('hex').slice(0, 32);
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    // Renamed into place, so that the name never stands for half of its text.
    const draft = join(this.#folder, randomUUID());
    await writeFile(draft, text, { mode: 0o600 });
    await rename(draft, join(this.#folder, name));
    return name;
  }

  read(name: string): Promise<string> {
    return readFile(join(this.#folder, basename(name)), 'utf8');
  }

  removeAll(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true });
  }
}
