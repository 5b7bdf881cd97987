// Changes a config file, and leaves its comments and layout as they are.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { applyEdits, type JSONPath, modify } from 'jsonc-parser';
import { writeWhole } from '../write-whole.ts';
import { readJsoncFile } from './jsonc-file.ts';
import { layerOf } from './layers.ts';
import type { ServerEntry } from './server-schema.ts';
import { serversIn } from './servers.ts';

/** No value removes the key. */
export function setInFile(path: string, key: JSONPath, value: unknown): void {
  // An edit of a file that does not parse could land anywhere.
  readJsoncFile(path);

  const isNew = !existsSync(path);
  const whole = isNew ? '{}\n' : readFileSync(path, 'utf8');
  const text = whole.replace(/^\uFEFF/, '');
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const edits = modify(text, key, value, {
    formattingOptions: { insertSpaces: !indent.includes('\t'), tabSize: indent.length },
    // At the end, it would come between the last entry and a comment on that entry's line.
    getInsertionIndex: () => 0,
  });
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const mark = whole.slice(0, whole.length - text.length);
  writeWhole(path, mark + applyEdits(text, edits), isNew ? { mode: 0o600 } : {});
}

/** Puts a server in the user's config, in place of any of its name, and returns the file's path. */
export function addServer(home: string, name: string, entry: ServerEntry): string {
  const path = join(home, 'config.json');
  const [checked] = serversIn({ name: 'The entry', value: { mcpServers: { [name]: entry } } });
  if (checked?.mistake) throw new Error(checked.mistake);
  setInFile(path, ['mcpServers', name], entry);
  return path;
}

/** Adds items to the list `section.disabled`, or takes them out. */
export function setDisabled(
  path: string,
  section: 'tools' | 'skills',
  given: string | string[],
  isDisabled: boolean,
): void {
  const items = [given].flat();
  const config = readJsoncFile(path)?.value as Record<string, { disabled?: string[] }> | undefined;
  const others = config?.[section]?.disabled?.filter((each) => !items.includes(each)) ?? [];
  const disabled = isDisabled ? [...others, ...items] : others;
  // Too long a list would make the whole config unusable.
  layerOf({ name: path, value: { [section]: { disabled } } });
  setInFile(path, [section, 'disabled'], disabled);
}
