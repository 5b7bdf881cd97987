// Signs in to hosts, and runs nothing there.
import type { Config } from '../config/schema.ts';
import { errorText } from '../conversation/messages.ts';
import type { SecretRequest, SignIn } from '../ports.ts';
import { hostMatches } from '../safety/hosts.ts';
import { listHosts } from '../sources/ssh/config/hosts.ts';
import type { Verdict, Visit } from './finding.ts';
import type { Patient } from './patient.ts';

function wouldAsk({ t }: Visit): string {
  return t('Signing in asks for a password, a passphrase or a code. A key in ssh-agent would not.');
}

/** Trusts no key, and ends a sign-in where the user would be asked. */
export function signInUnasked(
  visit: Visit,
  remembered: (request: SecretRequest) => Promise<string | undefined>,
): SignIn {
  return {
    trustKeys: async () => false,
    async askSecret(request) {
      const secret = !request.retry && (await remembered(request));
      if (!secret) throw new Error(wouldAsk(visit));
      return secret;
    },
  };
}

export async function checkHosts(
  visit: Visit,
  { hosts }: Patient,
  config: Config | undefined,
  given: string[],
): Promise<void> {
  const { t, signal, check } = visit;
  const found = new Set<string>();

  async function find(name: string): Promise<undefined> {
    // Without the config, a group's name would be taken for that of some machine.
    const members = config
      ? (await hosts.pick([name])).flatMap((target) => target.hosts)
      : listHosts().filter((host) => hostMatches(name, host));
    for (const host of members) found.add(host);
  }

  async function examine(connection: Promise<unknown> | undefined): Promise<Verdict> {
    try {
      await connection;
      return { status: 'ok', text: t('Its key is known, and it signs in without asking.') };
    } catch (error) {
      signal.throwIfAborted();
      const text = errorText(error);
      const status = text.includes(wouldAsk(visit)) ? 'warning' : 'failed';
      return { status, text, fix: 'connect' };
    }
  }

  const names = new Set([...Object.keys(config?.ssh.groups ?? {}), ...given]);
  await Promise.all([...names].map((name) => check({ area: 'host', name }, () => find(name))));
  if (found.size === 0) return;
  const opened = hosts.open([...found], signal);
  await Promise.all(
    [...found].map((name, index) => check({ area: 'host', name }, () => examine(opened[index]))),
  );
}
