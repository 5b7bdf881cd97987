// The names under which SSH secrets are remembered.
import { hash } from 'node:crypto';
import { hostname } from 'node:os';
import type { Belay } from '../../belay.ts';
import type { SecretRequest } from '../../engine/ports.ts';
import { hostSettings, readSshConfig } from '../../engine/sources/ssh/config/settings.ts';
import { KnownHosts } from '../../engine/sources/ssh/transport/known-hosts.ts';

export const SSH_SECRET = 'ssh-secret ';

type Parts = Pick<Belay, 'hosts' | 'log'>;

/** An alias can be pointed anywhere, so an account goes by its address and its host's keys. */
function accountsOf(names: string[], { log }: Parts): string[] {
  const config = readSshConfig();
  const accounts = names.map((name) => {
    const host = hostSettings(name, config);
    const keys = new KnownHosts(log).of(host).fingerprints;
    return JSON.stringify([host.user, host.hostName, host.port, keys]);
  });
  return [...new Set(accounts)].sort();
}

async function recipientsOf({ kind, subject }: SecretRequest, parts: Parts): Promise<string[]> {
  if (kind === 'passphrase') return [subject];
  if (kind === 'password') return accountsOf([subject], parts);
  // Every host of the group is given this password.
  const [target] = await parts.hosts.pick([subject]);
  return accountsOf(target?.hosts ?? [], parts);
}

/** It changes with whoever would get the secret. Undefined for one that must not be remembered. */
export async function secretName(
  request: SecretRequest,
  parts: Parts,
): Promise<string | undefined> {
  if (request.kind === 'code') return undefined;
  // A pattern may match nothing any more.
  const recipients = await recipientsOf(request, parts).catch(() => undefined);
  // Windows on different remote machines share one secret storage.
  const identity = JSON.stringify([hostname(), request.kind, recipients]);
  return recipients && SSH_SECRET + hash('sha256', identity);
}
