import type { Rules } from '../rule.ts';

export const PROGRAMS: Rules = {
  'echo true false pwd whoami': 'only-reads',
};
