// How to reach a host, as OpenSSH would work it out.
import { join } from 'node:path';
import { inSequence } from '../../../regexps.ts';
import { type Directive, readDirectives, sshConfigPath, systemFolder } from './directives.ts';
import { Options, type Target } from './options.ts';
import { expandCommand, expandPath, expandTokens, type Tokens, tokensOf } from './tokens.ts';

const MAX_JUMPS = 10;
const DEFAULT_KEYS = ['rsa', 'ecdsa', 'ecdsa_sk', 'ed25519', 'ed25519_sk'];
const WINDOWS_AGENT = '\\\\.\\pipe\\openssh-ssh-agent';
const NAME = inSequence([
  /^(?:ssh:\/\/)?/,
  /(?:(?<user>.+)@)?/,
  // An IPv6 address needs brackets only if a port follows.
  /\[(?<bracketed>[^\]]+)\]|(?<plain>[^:]+|.*:.*:.*)/,
  /(?::(?<port>\d+))?$/,
]);
const SECONDS_IN: Record<string, number> = { m: 60, h: 3600, d: 86_400, w: 604_800 };

/** Each method, and the keywords that can turn it off. */
const METHODS = {
  publickey: ['pubkeyauthentication'],
  'keyboard-interactive': ['kbdinteractiveauthentication', 'challengeresponseauthentication'],
  password: ['passwordauthentication'],
};
export type Method = keyof typeof METHODS;

export interface HostSettings {
  /** As it was asked for. */
  name: string;
  hostName: string;
  port: number;
  user: string;
  /** The last jump host on the way. */
  jump?: HostSettings;
  proxyCommand?: string;
  /** The ways to sign in, in the order in which they are tried. */
  methods: Method[];
  identityFiles: string[];
  identitiesOnly: boolean;
  agent?: string;
  hostKeyAlias?: string;
  /** New keys go to the first. */
  userKnownHosts: string[];
  globalKnownHosts: string[];
  hashKnownHosts: boolean;
  /** StrictHostKeyChecking is `yes`. */
  refuseUnknownKey: boolean;
  connectSeconds: number;
  aliveSeconds: number;
  aliveCount: number;
  /** What the config asks for and Belay cannot do, to be named if connecting fails. */
  unsupported: string[];
}

/** The user's file and the system's, in the order in which they count. */
export function readSshConfig(): Directive[][] {
  return [sshConfigPath(), join(systemFolder(), 'ssh_config')].map((path) => readDirectives(path));
}

/** `name` is an alias, or `[user@]host[:port]`. */
export function hostSettings(name: string, config = readSshConfig()): HostSettings {
  return settle(name, config, [], 0);
}

/** `before` are the jump hosts that a ProxyJump list puts before this one. */
function settle(
  name: string,
  config: Directive[][],
  before: string[],
  depth: number,
): HostSettings {
  if (depth > MAX_JUMPS) {
    throw new Error(
      `The jump hosts of ${name} lead in a circle. ` +
        `Give the first one "ProxyJump none" in ${sshConfigPath()}.`,
    );
  }
  const target = parseName(name);
  const options = new Options(target, config);
  const { hostName, user } = options;
  const port = parsePort(target.port ?? options.word('port', '22'), name);
  const hostKeyAlias = options.words('hostkeyalias')?.[0]?.toLowerCase();
  const tokens = tokensOf({ alias: target.alias, hostName, hostKeyAlias, port, user });
  const { jumps, proxyCommand } = before.length > 0 ? { jumps: before } : route(options, tokens);
  const last = jumps.at(-1);
  return {
    name,
    hostName,
    port,
    user,
    jump: last === undefined ? undefined : settle(last, config, jumps.slice(0, -1), depth + 1),
    proxyCommand,
    hostKeyAlias,
    ...signInSettings(options, tokens),
    ...hostKeySettings(options, tokens),
    connectSeconds: seconds(options.word('connecttimeout', '')) || 10,
    aliveSeconds: seconds(options.word('serveraliveinterval', '')) || 5,
    aliveCount: Number(options.word('serveralivecountmax', '')) || 3,
    unsupported: unsupported(options),
  };
}

function parseName(name: string): Target {
  const { user, bracketed, plain, port } = NAME.exec(name)?.groups ?? {};
  const alias = bracketed ?? plain;
  if (!alias || /^-|[*?@]/.test(alias) || /\p{C}/u.test(name)) {
    throw new Error(
      `${JSON.stringify(name)} is not a host. ` +
        `Give a name from ${sshConfigPath()}, or [user@]host[:port].`,
    );
  }
  return { alias, user, port };
}

function parsePort(text: string, name: string): number {
  const port = Number(text);
  if (/^\d+$/.test(text) && port >= 1 && port <= 65535) return port;
  throw new Error(`The port of ${name} is "${text}". It must be a number from 1 to 65535.`);
}

function route(options: Options, tokens: Tokens): { jumps: string[]; proxyCommand?: string } {
  const line = options.first('proxyjump', 'proxycommand');
  if (!line || line.words[0]?.toLowerCase() === 'none') return { jumps: [] };
  if (line.keyword === 'proxycommand') {
    return { jumps: [], proxyCommand: expandCommand(line.text, tokens) };
  }
  return { jumps: expandTokens(line.words.join(''), tokens).split(',') };
}

function signInSettings(
  options: Options,
  tokens: Tokens,
): Pick<HostSettings, 'methods' | 'identityFiles' | 'identitiesOnly' | 'agent'> {
  const given = options.all('identityfile');
  const files = given.length > 0 ? given : DEFAULT_KEYS.map((type) => `~/.ssh/id_${type}`);
  const preferred = options.word('preferredauthentications', Object.keys(METHODS).join());
  return {
    methods: preferred
      .split(',')
      .filter((method): method is Method => Object.hasOwn(METHODS, method))
      .filter((method) => !/^(no|false)$/i.test(options.first(...METHODS[method])?.words[0] ?? '')),
    identityFiles: paths(files, tokens),
    identitiesOnly: isOn(options, 'identitiesonly'),
    agent: agentOf(options.words('identityagent')?.[0] ?? 'SSH_AUTH_SOCK', tokens),
  };
}

function agentOf(value: string, tokens: Tokens): string | undefined {
  if (value === 'SSH_AUTH_SOCK') {
    return process.env.SSH_AUTH_SOCK || (process.platform === 'win32' ? WINDOWS_AGENT : undefined);
  }
  return /^\$\w+$/.test(value) ? process.env[value.slice(1)] : paths([value], tokens)[0];
}

function hostKeySettings(
  options: Options,
  tokens: Tokens,
): Pick<HostSettings, `${'user' | 'global' | 'hash'}KnownHosts` | 'refuseUnknownKey'> {
  const own = ['~/.ssh/known_hosts', '~/.ssh/known_hosts2'];
  const global = ['ssh_known_hosts', 'ssh_known_hosts2'].map((name) => join(systemFolder(), name));
  return {
    userKnownHosts: paths(options.words('userknownhostsfile') ?? own, tokens),
    globalKnownHosts: paths(options.words('globalknownhostsfile') ?? global, tokens),
    hashKnownHosts: isOn(options, 'hashknownhosts'),
    refuseUnknownKey: isOn(options, 'stricthostkeychecking'),
  };
}

function unsupported(options: Options): string[] {
  const isSet = (keyword: string): boolean =>
    !/^(none|no|false)$/.test(options.word(keyword, 'no'));
  return [
    isSet('certificatefile') && 'certificates (CertificateFile)',
    isSet('pkcs11provider') && 'smart cards (PKCS11Provider)',
    isSet('knownhostscommand') && 'KnownHostsCommand',
    isSet('canonicalizehostname') && 'CanonicalizeHostname',
    isSet('proxyusefdpass') && 'ProxyUseFdpass',
    options.untested && `"Match ${options.untested}" blocks`,
  ].filter((each) => typeof each === 'string');
}

function paths(values: string[], tokens: Tokens): string[] {
  return values.filter((value) => !/^none$/i.test(value)).map((path) => expandPath(path, tokens));
}

function isOn(options: Options, keyword: string): boolean {
  return /^(yes|true)$/.test(options.word(keyword, 'no'));
}

/** Reads `90` or `1m30s`. */
function seconds(text: string): number {
  return [...text.matchAll(/(\d+)(\D?)/g)].reduce(
    (sum, [, count, unit = '']) => sum + Number(count) * (SECONDS_IN[unit] ?? 1),
    0,
  );
}
