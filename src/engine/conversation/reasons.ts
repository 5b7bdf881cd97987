/** Why a call has its risk level. The keys are stored in events, so they must stay. */
export const REASONS = {
  'reads-workspace': 'Reads the workspace.',
  'edits-workspace': 'Edits a file in the workspace.',
  'runs-command': 'Runs a command.',
} as const;
