export const PROGRAM_REASONS = {
  'program-runs': 'Runs {tool} of the program that embeds Belay, which may change something.',
  'program-rated': 'The program that embeds Belay gives {tool} this level.',
} as const;
