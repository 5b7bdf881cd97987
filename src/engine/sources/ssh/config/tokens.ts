// ssh_config's `%h` and its like.
import { hash } from 'node:crypto';
import { homedir, hostname } from 'node:os';
import { expandHome } from './directives.ts';
import { localUser } from './options.ts';

export type Tokens = Record<string, string>;

/** Means nothing to a shell, and is no option to a program. */
const INERT = /^(?!-)[\p{L}\p{N}._@:+,/-]+$/u;

interface Host {
  alias: string;
  hostName: string;
  hostKeyAlias: string | undefined;
  port: number;
  user: string;
}

export function tokensOf({ alias, hostName, hostKeyAlias, port, user }: Host): Tokens {
  const local = hostname();
  return {
    C: hash('sha1', local + hostName + port + user),
    d: homedir(),
    h: hostName,
    i: String(process.getuid?.() ?? 0),
    k: hostKeyAlias ?? alias,
    L: local.replace(/\..*/, ''),
    l: local,
    n: alias,
    p: String(port),
    r: user,
    u: localUser(),
  };
}

export function expandTokens(text: string, tokens: Tokens): string {
  return text.replace(/%(.)/g, (token, letter: string) =>
    letter === '%' ? '%' : (tokens[letter] ?? token),
  );
}

export function expandPath(path: string, tokens: Tokens): string {
  return expandHome(expandTokens(path, tokens)).replace(
    /\$\{(\w+)\}/g,
    (variable, name: string) => process.env[name] ?? variable,
  );
}

/** Quoting would not do, since the token may stand inside the user's own quotes. */
export function expandCommand(command: string, tokens: Tokens): string {
  for (const [, letter = ''] of command.matchAll(/%(.)/g)) {
    const value = tokens[letter];
    if (value === undefined || INERT.test(value)) continue;
    throw new Error(
      `${JSON.stringify(value)} cannot go into a ProxyCommand, where a shell could take it for ` +
        'code. Use a plain name, or ProxyJump.',
    );
  }
  return expandTokens(command, tokens);
}
