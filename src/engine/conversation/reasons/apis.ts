export const API_REASONS = {
  'api-reads': 'Reads from {source}.',
  'api-acts': 'It is sent to {source} as a read, but "{word}" names an action.',
  'api-changes': 'May change something in {source}.',
  'api-deletes': 'Deletes something in {source}.',
  'api-elsewhere': 'Contacts {host}, which the spec of {source} names and your settings do not.',
  'agent-acts': 'Goes to the agent {source} at {host}. What it does is outside Belay’s checks.',
} as const;
