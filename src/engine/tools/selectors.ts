// How settings name tools: `delete_*`, `source:tracker` or `category:web`.
import type { Config } from '../config/schema.ts';
import type { Mode } from '../conversation/user-message.ts';
import { patternMatches } from '../safety/patterns.ts';
import type { Tool } from './tool.ts';

export type Selectable = Pick<Tool, 'name' | 'source' | 'category'>;

export const OWN_SOURCE = 'belay';

export function selects(selector: string, { name, source, category }: Selectable): boolean {
  const [, kind, rest = ''] = /^(?:(source|category)\s*[:：]\s*)?(.*)$/is.exec(selector) ?? [];
  const subjects = { name, source: source ?? OWN_SOURCE, category };
  const subject = subjects[(kind?.toLowerCase() ?? 'name') as keyof typeof subjects];
  return subject !== undefined && patternMatches(rest.toLowerCase(), subject.toLowerCase());
}

/** The selector that switches a tool off, if there is one. */
export function switchedOffBy(
  tool: Selectable,
  { tools }: Pick<Config, 'tools'>,
  mode?: Mode,
): string | undefined {
  const inMode = { agent: tools.disabledInAgentMode, plan: tools.disabledInPlanMode };
  const matches = (selector: string): boolean => selects(selector, tool);
  return tools.disabled.find(matches) ?? (mode && inMode[mode].find(matches));
}
