export const EXIT = { finished: 0, failed: 1, usage: 2, short: 3, interrupted: 130 } as const;

export class UsageError extends Error {}
