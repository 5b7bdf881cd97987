export const AGENT_REASONS = {
  'agent-unclear': 'Belay cannot tell from this request all that {agent} would do.',
  'agent-alone': "An outside agent did this by itself, outside Belay's checks.",
} as const;
