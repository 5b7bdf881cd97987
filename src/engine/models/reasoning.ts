// How each service is told how hard to reason.
import type { Reasoning } from '../conversation/model-choice.ts';
import type { ModelSpec } from './model.ts';
import { apiOf, PROVIDERS, type ReasoningDialect } from './providers.ts';

/** Fields for a request's body. Models of one service differ, so each is tried until one is taken. */
export type Ways = object[];
type Effort = Exclude<Reasoning, 'off' | 'on'>;

interface Dialect {
  off: Ways;
  /** Without it, medium effort. */
  on?: Ways;
  effort(effort: Effort): Ways;
}

const BUDGETS: Record<Effort, number> = { low: 2048, medium: 8192, high: 16_000 };
const ADAPTIVE = { type: 'adaptive', display: 'summarized' };

/** For Claude 4.5 and earlier. */
function withBudget(effort: Effort): object {
  return { thinking: { type: 'enabled', budget_tokens: BUDGETS[effort] } };
}

const DIALECTS: Record<ReasoningDialect | 'responses' | 'anthropic', Dialect> = {
  effort: {
    off: [{ reasoning_effort: 'none' }, { reasoning_effort: 'minimal' }],
    effort: (effort) => [{ reasoning_effort: effort }],
  },
  thinking: {
    off: [{ thinking: { type: 'disabled' } }],
    on: [{ thinking: { type: 'enabled' } }],
    effort: (effort) => [
      { thinking: { type: 'enabled' }, reasoning_effort: effort },
      { thinking: { type: 'enabled' } },
    ],
  },
  budget: {
    off: [{ enable_thinking: false }],
    on: [{ enable_thinking: true }],
    effort: (effort) => [{ enable_thinking: true, thinking_budget: BUDGETS[effort] }],
  },
  template: {
    off: [{ chat_template_kwargs: { enable_thinking: false } }],
    on: [{ chat_template_kwargs: { enable_thinking: true } }],
    effort: (effort) => [
      { chat_template_kwargs: { enable_thinking: true }, reasoning_effort: effort },
    ],
  },
  router: {
    off: [{ reasoning: { effort: 'none' } }],
    on: [{ reasoning: { enabled: true } }],
    effort: (effort) => [{ reasoning: { effort } }],
  },
  responses: {
    off: [{ reasoning: { effort: 'none' } }, { reasoning: { effort: 'minimal' } }],
    // Only a verified organisation may see summaries.
    effort: (effort) => [{ reasoning: { effort, summary: 'auto' } }, { reasoning: { effort } }],
  },
  anthropic: {
    off: [{ thinking: { type: 'disabled' } }, { thinking: { type: 'between_tools' } }],
    on: [{ thinking: ADAPTIVE }, withBudget('medium')],
    effort: (effort) => [{ thinking: ADAPTIVE, output_config: { effort } }, withBudget(effort)],
  },
};

function dialectOf(spec: ModelSpec): Dialect {
  const api = apiOf(spec);
  if (api === 'chat') return DIALECTS[PROVIDERS[spec.provider].reasoning ?? 'effort'];
  return DIALECTS[api === 'bedrock' ? 'anthropic' : api];
}

export function reasoningWays(spec: ModelSpec): Ways {
  const { reasoning } = spec;
  if (!reasoning) return [];
  const { off, on, effort } = dialectOf(spec);
  if (reasoning === 'off') return off;
  return reasoning === 'on' ? (on ?? effort('medium')) : effort(reasoning);
}
