// What is known of a script from an earlier start, so that listing it needs no process.
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { definitionSchema } from './definition.ts';

const noteSchema = z.object({
  stamps: z.record(z.string(), z.string()),
  /** `slow`: it was waited for in vain. */
  is: z.union([definitionSchema, z.enum(['helper', 'slow'])]),
});

export type Note = z.output<typeof noteSchema>;

/** A note that is damaged, or cannot be written, only costs a load. */
export class NoteFile {
  readonly #path: string;

  /** A script may describe itself by the folder that it runs in. */
  constructor(home: string, script: string, cwd: string) {
    const name = hash('sha256', JSON.stringify([script, cwd])).slice(0, 32);
    this.#path = join(home, 'script-notes', name);
  }

  read(): Note | undefined {
    try {
      return noteSchema.parse(JSON.parse(readFileSync(this.#path, 'utf8')));
    } catch {
      return undefined;
    }
  }

  write(note: Note | undefined): void {
    try {
      if (!note) return rmSync(this.#path, { force: true });
      mkdirSync(dirname(this.#path), { recursive: true, mode: 0o700 });
      writeFileSync(this.#path, JSON.stringify(note), { mode: 0o600 });
    } catch {
      // The next start loads the script again.
    }
  }
}
