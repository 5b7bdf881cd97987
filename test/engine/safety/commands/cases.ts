import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const FOLDER = join(import.meta.dirname, 'cases');

/** Each file of `cases` has a command a line, under a heading such as `[safe]`. */
export const CASES = readdirSync(FOLDER).flatMap((name) =>
  readFileSync(join(FOLDER, name), 'utf8')
    .trim()
    .split(/\r?\n\r?\n/)
    .map((section) => section.split(/\r?\n/))
    .map(([heading, ...commands]) => ({ name, level: heading.slice(1, -1), commands })),
);
