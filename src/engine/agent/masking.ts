// Masking outside a turn: of what the user sends, and of what goes to the host's log.
import { ProblemError } from '../conversation/messages.ts';
import type { Log } from '../ports.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import { type Agent, holdCredentials } from './agent.ts';

/** A problem says all in its message. A stack is for what nobody foresaw. */
function accountOf(error: unknown): string {
  if (error instanceof ProblemError) return error.message;
  return (error instanceof Error && error.stack) || String(error);
}

export function maskingLog(log: Log, secrets: Secrets): Log {
  return {
    info: (message) => log.info(secrets.mask(message)),
    warn: (message) => log.warn(secrets.mask(message)),
    error: (error) => log.error(secrets.mask(accountOf(error))),
  };
}

export async function masker(agent: Agent): Promise<(text: string) => string> {
  try {
    await holdCredentials(agent, agent.config());
  } catch {
    // The turn reports a broken config. The message must be kept all the same.
  }
  return (text) => agent.secrets.mask(text);
}
