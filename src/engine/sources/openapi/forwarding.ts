// A call in the name of the user who asked. Their token is never held, so it is masked here.
import type { Secrets } from '../../safety/secrets/secrets.ts';
import { failed, type Outcome } from '../../tools/outcome.ts';
import type { Credential } from './access.ts';

const NO_TOKEN =
  "Not sent: this API needs the user's own token, and the turn has none. " +
  'Ask the user to send their message again.';

/** Without a token nothing is sent, as the entry's own credentials may open more doors. */
export async function withToken(
  token: string | undefined,
  secrets: Secrets,
  send: (credential: Credential) => Promise<Outcome>,
): Promise<Outcome> {
  if (!token) return failed(NO_TOKEN);
  const outcome = await send({ name: 'authorization', in: 'header', value: `Bearer ${token}` });
  const mask = secrets.maskOf(token);
  const message = outcome.message
    .replaceAll(token, mask)
    .replaceAll(encodeURIComponent(token), mask);
  return { ...outcome, message };
}
