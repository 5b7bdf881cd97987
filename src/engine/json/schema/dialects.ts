// Brings schemas of all drafts to what the validator understands.
import type { Schema } from '@cfworker/json-schema';

/** Draft 4 has a flag beside the bound. */
const BOUNDS = [
  ['exclusiveMinimum', 'minimum'],
  ['exclusiveMaximum', 'maximum'],
] as const;

function compiles(pattern: string): boolean {
  try {
    return Boolean(new RegExp(pattern, 'u'));
  } catch {
    return false;
  }
}

/** The validator reads patterns in Unicode mode, which refuses the likes of `\_` and `[\w-.]`. */
function strictPattern(pattern: string): string | undefined {
  function mend(all: string, escaped: string, dash: string): string {
    if (/[dsw]/i.test(escaped)) return dash ? `\\${escaped}\\x2d` : all;
    const isNeedless = /[ !"#%&',:;<=>@_`~-]/.test(escaped);
    return isNeedless ? `\\x${escaped.charCodeAt(0).toString(16)}${dash}` : all;
  }
  return [pattern, pattern.replace(/\\(.)(-?)/gs, mend)].find(compiles);
}

/** Changes one level. `skip` hears of a pattern that JavaScript cannot read, which is dropped. */
export function modernise(schema: Schema, skip: (pattern: string) => void): void {
  function usable(pattern: string): string | undefined {
    const strict = strictPattern(pattern);
    if (strict === undefined) skip(pattern);
    return strict;
  }
  for (const [flag, bound] of BOUNDS) {
    if (typeof schema[flag] === 'boolean') schema[flag] = schema[flag] ? schema[bound] : undefined;
  }
  if (typeof schema.pattern === 'string') schema.pattern = usable(schema.pattern);
  if (!schema.patternProperties) return;
  const entries = Object.entries(schema.patternProperties).map(([pattern, inner]) => {
    const strict = usable(pattern);
    return strict === undefined ? ['', true] : [strict, inner];
  });
  schema.patternProperties = Object.fromEntries(entries);
}

/**
 * A copy in which dynamic references are plain ones. That is exact unless a schema overrides one.
 */
export function withPlainReferences(schema: unknown): Schema {
  return JSON.parse(JSON.stringify(schema), (_, value: Schema | null) => {
    if (typeof value?.$dynamicRef === 'string') value.$ref ??= value.$dynamicRef;
    if (typeof value?.$dynamicAnchor === 'string') value.$anchor ??= value.$dynamicAnchor;
    return value;
  }) as Schema;
}
