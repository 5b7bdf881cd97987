// Gets from the user all that a server needs of them.
import { errorText } from '../../engine/conversation/messages.ts';
import type { StoredValue } from './launch.ts';
import type { Parts } from './parts.ts';
import type { Server } from './server.ts';
import { unlessAborted } from '../waiting.ts';

const MAX_FAULT_CHARACTERS = 300;

async function missingValues(server: Server, { ports }: Parts): Promise<StoredValue[]> {
  const values = server.storedValues();
  const kept = await Promise.all(values.map(({ key }) => ports.vault.get(key)));
  return values.filter((_, index) => kept[index] === undefined);
}

/** An empty answer keeps what there is. False if the user gives up. */
async function askFor(
  values: StoredValue[],
  { ports }: Parts,
  signal: AbortSignal,
): Promise<boolean> {
  for (const { key, server, label, password, options } of values) {
    const value = (await ports.askValue({ server, label, password, options }, signal))?.trim();
    if (value === undefined) return false;
    if (value) await ports.vault.set(key, value);
  }
  return true;
}

export async function signIn(server: Server, parts: Parts, signal: AbortSignal): Promise<void> {
  const missing = await missingValues(server, parts);
  // With none missing, one of them may be wrong.
  const values = missing.length > 0 ? missing : server.storedValues();
  if (!(await askFor(values, parts, signal)) && missing.length > 0) return;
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
