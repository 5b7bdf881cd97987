import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const FOLDER = join(import.meta.dirname, '../../../data');

/** Each file of labelled commands, as its name and its lines. */
export const LABELLED = readdirSync(FOLDER)
  .filter((name) => name.endsWith('.jsonl'))
  .map((name) => {
    const lines = readFileSync(join(FOLDER, name), 'utf8').trim().split('\n');
    return [name, lines.map((line) => JSON.parse(line))];
  });
