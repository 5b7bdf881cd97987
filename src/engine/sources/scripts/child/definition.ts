// Finds the tool among what a file exports.
import { isObject } from '../../../is-object.ts';
import { FUNCTION } from '../protocol.ts';

type Exports = Record<string, unknown>;

const SIGNS = ['run', 'function', 'parameters'];
const MAX_CHARACTERS = 1_000_000;

/** Undefined for a helper. */
export function toolIn(exports: Exports): Exports | undefined {
  // CommonJS that was compiled from a module has it one level down.
  const inner = isObject(exports.default) ? exports.default.default : undefined;
  const tool = [exports.default, inner]
    .filter(isObject)
    .find((each) => SIGNS.some((key) => key in each) || ('name' in each && 'description' in each));
  if (tool) return tool;
  const isTool = (each: unknown): boolean => isObject(each) && 'run' in each && 'name' in each;
  if (Array.isArray(exports.default) && exports.default.some(isTool)) {
    throw new Error('A file exports one tool, not a list. Give each a file of its own.');
  }
  if (!('default' in exports) && [exports, ...Object.values(exports)].some(isTool)) {
    throw new Error('The tool must be the default export: export default { name, …, run }');
  }
  return undefined;
}

/** Both shapes come out flat, and as JSON. */
export function definitionOf(tool: Exports): unknown {
  const nested = isObject(tool.function) ? tool.function : {};
  const keys = ['name', 'description', 'parameters', 'risk', 'category', 'timeout', 'cacheSeconds'];
  const flat = Object.fromEntries(keys.map((key) => [key, tool[key] ?? nested[key]]));
  if (isObject(flat.parameters) && typeof flat.parameters.parse === 'function') {
    flat.parameters = FUNCTION;
  }
  const text = JSON.stringify({ ...flat, run: typeof tool.run === 'function' && FUNCTION });
  if (text.length > MAX_CHARACTERS) throw new Error('Its definition is larger than 1 MB.');
  return JSON.parse(text);
}
