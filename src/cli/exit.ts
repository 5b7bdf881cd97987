// How a command ends, and what the user can do next.
import type { Remedy } from '../engine/conversation/messages.ts';

export const EXIT = { finished: 0, failed: 1, usage: 2, short: 3, interrupted: 130 } as const;

export class UsageError extends Error {}

export const USER_CONFIG = `${process.env.BELAY_HOME || '~/.belay'}/config.json`;

export const NEXT_STEPS: Partial<Record<Remedy, string>> = {
  setup: `Set BELAY_BASE_URL and BELAY_MODEL, or "provider" and "model" in ${USER_CONFIG}.`,
  key: 'Set BELAY_API_KEY or, for one of "models", its "apiKey".',
  trust: 'Review it with: belay trust',
  model: 'Name another with --model or BELAY_MODEL.',
};
