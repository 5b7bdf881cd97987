import { readText } from '../../../engine/config/jsonc-file.ts';
import { parseYaml } from '../../../engine/config/yaml.ts';
import type { Mistake } from './mistake.ts';

const MAX_MB = 2;
const MAX_VALUES = 1_000_000;

export interface YamlFile {
  value: unknown;
  lineOf(mistake: Mistake): number;
}

/** Aliases can make a short file endless. */
function assertBounded(value: unknown): void {
  const values = [value];
  for (const each of values) {
    if (values.length > MAX_VALUES) {
      throw new Error('its aliases repeat too much, or go in a circle');
    }
    if (typeof each !== 'object' || !each) continue;
    for (const member of Object.values(each)) values.push(member);
  }
}

export function readYamlFile(path: string): YamlFile {
  const text = readText(path, MAX_MB);
  if (text === undefined) throw new Error('there is no such file');
  const { value, linesOf } = parseYaml(text);
  assertBounded(value);
  return { value: value ?? {}, lineOf: (mistake) => linesOf([mistake])[0] ?? 1 };
}
