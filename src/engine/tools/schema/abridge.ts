// Shortens a tool's declaration until it fits: first its prose, and then its depth.
import type { JsonSchema, ToolDeclaration } from '../../conversation/events.ts';
import { isObject } from '../../is-object.ts';
import { clip } from '../../sources/files/lines.ts';
import { branchesOf, propertiesOf, requiredOf } from './repair.ts';

/** For each level of properties that is shown, the length of their descriptions. */
const DETAILS = [
  [300, 300, 300, 300, 300, 300],
  [100, 100, 100, 100, 0, 0],
  [100, 100, 0, 0, 0],
  [60, 60, 0],
  [60, 60],
  [0, 0],
  [60],
  [0],
];
const NOTE = 'Shortened. Search for its name to see all.';

function shorten(schema: JsonSchema, characters: number, below: number[]): JsonSchema {
  const { type, enum: options, default: usual, description, items } = schema;
  const [next, ...further] = below;
  const inner = (each: JsonSchema): JsonSchema => shorten(each, characters, below);
  const properties =
    next === undefined
      ? []
      : Object.entries(propertiesOf(schema)).map(([name, each]) => [
          name,
          shorten(each, next, further),
        ]);
  const branches = next === undefined ? [] : branchesOf(schema).map(inner);
  const hasProperties = properties.length > 0;
  return {
    type,
    description:
      characters > 0 && typeof description === 'string' ? clip(description, characters) : undefined,
    enum: options,
    default: usual,
    items: isObject(items) ? inner(items) : undefined,
    properties: hasProperties ? Object.fromEntries(properties) : undefined,
    required: hasProperties && requiredOf(schema).length > 0 ? requiredOf(schema) : undefined,
    [schema.allOf ? 'allOf' : 'anyOf']: branches.length > 0 ? branches : undefined,
  };
}

/** One line of JSON. If even the names of the arguments do not fit, they are left out. */
export function abridged(declaration: ToolDeclaration, bytes: number): string {
  const fits = (line: string): boolean => Buffer.byteLength(line) <= bytes;
  const whole = JSON.stringify(declaration);
  if (fits(whole)) return whole;
  const brief = { name: declaration.name, description: clip(declaration.description, bytes / 4) };
  for (const detail of DETAILS) {
    const line = JSON.stringify({
      ...brief,
      inputSchema: shorten(declaration.inputSchema, 0, detail),
      note: NOTE,
    });
    if (fits(line)) return line;
  }
  return JSON.stringify({ ...brief, note: NOTE });
}
