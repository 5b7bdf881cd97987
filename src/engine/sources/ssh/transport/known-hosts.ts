// What the known_hosts files say of a host.
import { createHmac, hash, randomBytes } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { ServerHostKeyAlgorithm } from 'ssh2';
import { errorText } from '../../../conversation/messages.ts';
import type { Log } from '../../../ports.ts';
import { readSshFile } from '../config/directives.ts';
import { matchesPatterns } from '../config/patterns.ts';
import type { HostSettings } from '../config/settings.ts';

const LINE = /^\s*(@\S+\s+)?([^\s#]\S*)\s+\S+\s+([\w+/=]+)/;

/** The algorithms of each type of key, best first. */
const ALGORITHMS: Record<string, ServerHostKeyAlgorithm[]> = {
  'ssh-ed25519': ['ssh-ed25519'],
  'ecdsa-sha2-nistp256': ['ecdsa-sha2-nistp256'],
  'ecdsa-sha2-nistp384': ['ecdsa-sha2-nistp384'],
  'ecdsa-sha2-nistp521': ['ecdsa-sha2-nistp521'],
  'ssh-rsa': ['rsa-sha2-512', 'rsa-sha2-256', 'ssh-rsa'],
};

interface Entry {
  /** Empty, `@revoked` or `@cert-authority`. */
  marker: string;
  hosts: string;
  key: Buffer;
  file: string;
  line: number;
}

export class UnknownKeyError extends Error {
  readonly key: Buffer;

  constructor(message: string, key: Buffer) {
    super(message);
    this.key = key;
  }
}

export function keyType(key: Buffer): string {
  return key.length < 4 ? '' : key.toString('latin1', 4, 4 + key.readUInt32BE());
}

export function fingerprint(key: Buffer): string {
  return `SHA256:${hash('sha256', key, 'base64').replace(/=+$/, '')}`;
}

export class KnownHosts {
  readonly #log: Log;
  /** Keys that the user has trusted and no file has kept, as with UserKnownHostsFile /dev/null. */
  readonly #unsaved: Entry[] = [];

  constructor(log: Log) {
    this.#log = log;
  }

  of(host: HostSettings): HostKeys {
    const files = [...host.userKnownHosts, ...host.globalKnownHosts];
    return new HostKeys(host, [...files.flatMap(readEntries), ...this.#unsaved]);
  }

  add(host: HostSettings, key: Buffer): void {
    // Another alias of the host may have come first.
    if (!this.of(host).isNew) return;
    const name = filedName(host);
    const [file] = host.userKnownHosts;
    try {
      if (file) appendEntry(file, host.hashKnownHosts ? hashed(name, randomBytes(20)) : name, key);
    } catch (error) {
      this.#log.warn(`The key of ${host.name} was not saved: ${errorText(error)}`);
    }
    const isSaved = !this.of(host).isNew;
    if (!isSaved) this.#unsaved.push({ marker: '', hosts: name, key, file: '', line: 0 });
  }
}

export class HostKeys {
  readonly #host: HostSettings;
  readonly #known: Entry[];
  /** As in OpenSSH, a key filed without the port may vouch for a host, but not speak against it. */
  readonly #vouching: Entry[];
  readonly #revoked: Entry[];
  readonly #hasAuthority: boolean;

  constructor(host: HostSettings, entries: Entry[]) {
    const name = filedName(host);
    const marked = (marker: string): Entry[] => entries.filter((entry) => entry.marker === marker);
    this.#host = host;
    this.#known = marked('').filter((entry) => isFor(entry, name));
    const bare = host.hostKeyAlias ?? host.hostName;
    this.#vouching =
      this.isNew && bare !== name ? marked('').filter((entry) => isFor(entry, bare)) : this.#known;
    this.#revoked = marked('@revoked');
    this.#hasAuthority = marked('@cert-authority').some((entry) => isFor(entry, name));
  }

  get isNew(): boolean {
    return this.#known.length === 0;
  }

  get fingerprints(): string[] {
    return this.#vouching.map(({ key }) => fingerprint(key)).sort();
  }

  /** The known types come first, or a host with several keys would show one that is not known. */
  algorithms(): ServerHostKeyAlgorithm[] {
    const known = new Set(this.#vouching.map(({ key }) => keyType(key)));
    return Object.entries(ALGORITHMS)
      .sort(([a], [b]) => Number(known.has(b)) - Number(known.has(a)))
      .flatMap(([, algorithms]) => algorithms);
  }

  /** Undefined if the key is the host's. */
  objection(key: Buffer): Error | undefined {
    const { name, refuseUnknownKey } = this.#host;
    const subject = `The host key of ${name} (${keyType(key)} ${fingerprint(key)})`;
    const revoked = this.#revoked.find((entry) => entry.key.equals(key));
    if (revoked) {
      return new Error(
        `${subject} is revoked in ${revoked.file}, so Belay did not connect. ` +
          "Tell the host's administrator.",
      );
    }
    if (this.#vouching.some((entry) => entry.key.equals(key))) return undefined;
    const old = this.#known.find((entry) => keyType(entry.key) === keyType(key)) ?? this.#known[0];
    if (old) {
      const remedy = old.file ? `removes line ${old.line} of ${old.file}` : 'restarts Belay';
      return new Error(
        `${subject} has changed, so Belay did not connect. ` +
          'The host was reinstalled, or somebody is posing as it. ' +
          `The user checks the new key with its administrator, and only then ${remedy}.`,
      );
    }
    const note = this.#hasAuthority ? ' Belay does not support host certificates.' : '';
    const advice = `${note} The user can check the fingerprint and trust it`;
    if (refuseUnknownKey) {
      const cause = `${subject} is unknown, and StrictHostKeyChecking is on.`;
      return new Error(`${cause}${advice} in known_hosts.`);
    }
    const cause = `${subject} is unknown and was not trusted.`;
    return new UnknownKeyError(`${cause}${advice} when Belay or ssh asks.`, key);
  }
}

function filedName({ hostKeyAlias, hostName, port }: HostSettings): string {
  return hostKeyAlias ?? (port === 22 ? hostName : `[${hostName}]:${port}`);
}

function readEntries(file: string): Entry[] {
  return readSshFile(file)
    .split(/\r\n?|\n/)
    .flatMap((text, index) => {
      const [, marker = '', hosts, key] = LINE.exec(text) ?? [];
      if (!hosts || !key) return [];
      return {
        marker: marker.trim(),
        hosts,
        key: Buffer.from(key, 'base64'),
        file,
        line: index + 1,
      };
    });
}

function appendEntry(file: string, hosts: string, key: Buffer): void {
  if (/[\s,*?!]/.test(hosts)) throw new Error('known_hosts cannot hold its name');
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const start = /[^\n]$/.test(readSshFile(file).slice(-1)) ? '\n' : '';
  const line = `${start}${hosts} ${keyType(key)} ${key.toString('base64')}\n`;
  appendFileSync(file, line, { mode: 0o600 });
}

function isFor({ hosts }: Entry, name: string): boolean {
  if (!hosts.startsWith('|1|')) return matchesPatterns(name, hosts.toLowerCase().split(','));
  return hosts === hashed(name, Buffer.from(hosts.split('|')[2] ?? '', 'base64'));
}

function hashed(name: string, salt: Buffer): string {
  return `|1|${salt.toString('base64')}|${createHmac('sha1', salt).update(name).digest('base64')}`;
}
