export const AGENT_REASONS = {
  'agent-unclear': 'Belay cannot tell from this request all that {agent} would do.',
} as const;
