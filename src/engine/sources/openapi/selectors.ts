// How an API's entry names operations: `list*`, `tag:orders`, `/orders/*` or `DELETE *`.
import type { ApiEntry } from '../../config/api-schema.ts';
import type { RiskLevel } from '../../conversation/events.ts';
import { patternMatches } from '../../safety/patterns.ts';
import type { Operation } from './spec/spec.ts';

export interface Named extends Operation {
  /** Of its tool. */
  name: string;
}

/** What of an operation this kind of selector is compared with. */
function subjectsOf(selector: string, { name, id, method, path, tags }: Named): string[] {
  if (selector.startsWith('tag:')) return tags.map((tag) => `tag:${tag}`);
  const isRoute = /^\/|^\S+ [/*]/.test(selector);
  return isRoute ? [path, `${method} ${path}`] : [name, id];
}

function selects(written: string, operation: Named): boolean {
  const selector = written
    .trim()
    .toLowerCase()
    .replace(/^tag\s*[:：]\s*/, 'tag:')
    .replace(/\s+/g, ' ');
  const subjects = subjectsOf(selector, operation);
  return subjects.some((each) => patternMatches(selector, each.toLowerCase()));
}

export function isIncluded(operation: Named, { include, exclude = [] }: ApiEntry): boolean {
  const fits = (selector: string): boolean => selects(selector, operation);
  return (include?.some(fits) ?? true) && !exclude.some(fits);
}

/** One that names a single operation counts first, and then the longest that fits. */
export function chosenLevel(operation: Named, { risk = {} }: ApiEntry): RiskLevel | undefined {
  const isExact = (selector: string): number => Number(!/\*|^tag\s*[:：]/i.test(selector));
  const [chosen] = Object.entries(risk)
    .filter(([selector]) => selects(selector, operation))
    .sort(([a], [b]) => isExact(b) - isExact(a) || b.length - a.length);
  return chosen?.[1];
}

/** A slip in one would leave on offer what the user meant to withhold. */
export function idleSelectors(
  all: Named[],
  { include = [], exclude = [], risk = {} }: ApiEntry,
): string[] {
  return [...include, ...exclude, ...Object.keys(risk)].filter(
    (selector) => !all.some((operation) => selects(selector, operation)),
  );
}
