export const COMMAND_REASONS = {
  'runs-command': 'Runs a command.',
} as const;
