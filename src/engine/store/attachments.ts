import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { folderOf, Outputs } from './outputs.ts';
import { LOCAL_OWNER } from './store.ts';

export class MissingVersion extends Error {
  constructor() {
    super('This version of the file is no longer stored. The oldest are removed to make room.');
  }
}

/** Where one owner's attachments lie. The name is a hash, as a user's may be anything. */
export function homeOf(home: string, owner: string): string {
  if (owner === LOCAL_OWNER) return home;
  return join(home, 'users', createHash('sha256').update(owner).digest('hex').slice(0, 32));
}

/** A conversation's large texts, kept beside the store: file versions and long output. */
export class Attachments {
  readonly outputs: Outputs;
  /** The path of a list of the files that an undo is writing. It is there only while one runs. */
  readonly undoList: string;
  readonly #folder: string;

  constructor(home: string, conversation: string) {
    this.#folder = folderOf(join(home, 'attachments'), conversation);
    this.outputs = new Outputs(join(home, 'attachments'), conversation);
    this.undoList = join(this.#folder, 'undoing');
  }

  /** Returns a name that depends on the content alone. Text is kept as UTF-8. */
  async save(content: string | Buffer): Promise<string> {
    const name = createHash('sha256').update(content).digest('hex').slice(0, 32);
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    // Renamed into place, so that the name never stands for half of its content.
    const draft = join(this.#folder, randomUUID());
    await writeFile(draft, content, { mode: 0o600 });
    await rename(draft, join(this.#folder, name));
    return name;
  }

  async read(name: string): Promise<string> {
    return (await this.readBytes(name)).toString();
  }

  readBytes(name: string): Promise<Buffer> {
    return readFile(join(this.#folder, basename(name))).catch((error: NodeJS.ErrnoException) => {
      throw error.code === 'ENOENT' ? new MissingVersion() : error;
    });
  }

  removeAll(): Promise<void> {
    return rm(this.#folder, { recursive: true, force: true });
  }
}
