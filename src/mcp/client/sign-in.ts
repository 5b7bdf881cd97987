// Gets from the user all that a server needs of them.
import { askForValues } from '../../engine/config/variables.ts';
import { errorText } from '../../engine/conversation/messages.ts';
import { unlessAborted } from '../../engine/waiting.ts';
import type { Parts } from './parts.ts';
import type { Server } from './server.ts';

const MAX_FAULT_CHARACTERS = 300;

export async function signIn(server: Server, parts: Parts, signal: AbortSignal): Promise<void> {
  const values = server.storedValues();
  if (!(await askForValues(values, parts.ports, signal))) return;
  if (values.length > 0) void server.restart();
  await unlessAborted(server.settled(), signal);

  const { account } = server;
  const { state, needsSignIn } = server.status();
  // A server that is up may still want a sign-in for some of its tools, or as somebody else.
  const isWanted = needsSignIn || (state === 'ready' && values.length === 0);
  if (!account || account.isMachine || !isWanted) return;
  await account.signIn(signal).catch((error) => {
    signal.throwIfAborted();
    const why = errorText(error).slice(0, MAX_FAULT_CHARACTERS);
    const advice = /registration/i.test(why)
      ? ' Give it "oauth.clientId", or a key in "headers".'
      : '';
    throw new Error(parts.secrets.mask(`The sign-in to ${server.name} failed. ${why}${advice}`));
  });
  await unlessAborted(server.restart(), signal);
}
