export const FILE_REASONS = {
  'reads-workspace': 'Reads the workspace.',
  'reads-output': 'Reads the saved output of an earlier call.',
  'reads-outside': 'Reads outside the workspace.',
  'edits-workspace': 'Edits a file in the workspace.',
  'edits-outside': 'Edits a file outside the workspace.',
  'edits-guarded': 'Edits {name}, whose files can make programs run.',
} as const;
