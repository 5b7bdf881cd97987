/** Why a call has its risk level. The keys are stored in events, so they must stay. */
export const REASONS = {
  'reads-workspace': 'Reads the workspace.',
  'reads-output': 'Reads the saved output of an earlier call.',
  'reads-outside': 'Reads outside the workspace.',
  'edits-workspace': 'Edits a file in the workspace.',
  'edits-outside': 'Edits a file outside the workspace.',
  'edits-guarded': 'Edits {name}, whose files can make programs run.',
  'runs-command': 'Runs a command.',
} as const;
