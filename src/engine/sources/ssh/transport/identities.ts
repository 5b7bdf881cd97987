// The keys that the user can sign in with: an agent's, and those in files.
import { createPrivateKey } from 'node:crypto';
import { existsSync } from 'node:fs';
import ssh2, { type ParsedKey, type SigningRequestOptions } from 'ssh2';
import { errorText } from '../../../conversation/messages.ts';
import { unlessAborted } from '../../../waiting.ts';
import { readSshFile } from '../config/directives.ts';
import type { HostSettings } from '../config/settings.ts';
import { keyType } from './known-hosts.ts';
import type { Asker, Prompts } from './prompts.ts';

const TRIES = 3;
const AGENT_MS = 5000;

export interface Identity {
  /** Undefined only if it is inside a locked file, and the user does not unlock that. */
  publicKey(): Promise<ParsedKey | undefined>;
  /** Only called once the server has said that it would take the key. */
  sign(data: Buffer, options: SigningRequestOptions): Promise<Buffer>;
}

/** Gets a sentence on each key that cannot be used, for the error if no other works. */
type Note = (sentence: string) => void;

interface KeyFile {
  path: string;
  text: string;
  publicKey?: ParsedKey;
  hasPrivateKey: boolean;
}

export class Identities {
  readonly #prompts: Prompts;
  /** By the text of their files. */
  readonly #unlocked = new Map<string, ParsedKey>();

  constructor(prompts: Prompts) {
    this.#prompts = prompts;
  }

  lock(): void {
    this.#unlocked.clear();
  }

  /** In OpenSSH's order: the agent's keys that the config names, its others, then the files. */
  async of(host: HostSettings, asker: Asker, note: Note): Promise<Identity[]> {
    const files = host.identityFiles.flatMap((path) => readKeyFile(path, note) ?? []);
    const held = host.agent ? await agentKeys(host.agent, note) : [];
    const named = held.filter(({ key }) => files.some((file) => isSame(key, file.publicKey)));
    const fromAgent = new Set(host.identitiesOnly ? named : [...named, ...held]);
    const fromFiles = files
      .filter((file) => file.hasPrivateKey && !held.some(({ key }) => isSame(key, file.publicKey)))
      .map((file) => this.#fileIdentity(file, asker, note));
    return [...fromAgent, ...fromFiles];
  }

  #fileIdentity(file: KeyFile, asker: Asker, note: Note): Identity {
    const unlock = async (): Promise<ParsedKey | undefined> => {
      const key =
        this.#unlocked.get(file.text) ??
        parsePrivate(file.text) ??
        (await this.#prompts.inTurn(asker, () => this.#unlock(file, asker)));
      if (!key) note(`${file.path} was not unlocked: its passphrase is needed, or ssh-add.`);
      return key;
    };
    return {
      publicKey: async () => file.publicKey ?? unlock(),
      async sign(data, { hash }) {
        const signature = (await unlock())?.sign(data, hash);
        if (!Buffer.isBuffer(signature)) throw new Error(`${file.path} did not sign.`);
        return signature;
      },
    };
  }

  async #unlock({ path, text }: KeyFile, asker: Asker): Promise<ParsedKey | undefined> {
    for (let tries = 0; tries < TRIES && !this.#unlocked.has(text); tries++) {
      const request = { kind: 'passphrase', subject: path, retry: tries > 0 } as const;
      const passphrase = await this.#prompts.secret(request, path, asker);
      if (passphrase === undefined) break;
      const key = parsePrivate(text, passphrase);
      if (key) this.#unlocked.set(text, key);
    }
    if (!this.#unlocked.has(text)) asker.declined.add(path);
    return this.#unlocked.get(text);
  }
}

async function agentKeys(path: string, note: Note): Promise<(Identity & { key: ParsedKey })[]> {
  const agent = ssh2.createAgent(path);
  const listing = new Promise<ParsedKey[]>((resolve, reject) =>
    agent.getIdentities((error, keys) => (error ? reject(error) : resolve(keys as ParsedKey[]))),
  );
  const keys = await unlessAborted(listing, AbortSignal.timeout(AGENT_MS)).catch(() => {
    note(`The SSH agent at ${path} does not answer.`);
    return [];
  });
  return keys.map((key) => ({
    key,
    publicKey: async () => key,
    sign: (data, options) =>
      new Promise((resolve, reject) =>
        agent.sign(key, data, options, (error, signature) => {
          if (signature) return resolve(signature);
          note('The SSH agent refused to sign.');
          reject(error);
        }),
      ),
  }));
}

function readKeyFile(path: string, note: Note): KeyFile | undefined {
  try {
    const text = readSshFile(path);
    if (!text) return undefined;
    const certificate = `${path}-cert.pub`;
    if (existsSync(certificate)) note(`Belay does not support certificates (${certificate}).`);
    const inside = publicPart(text);
    if (inside && keyType(inside).startsWith('sk-')) {
      note(`Belay does not support hardware keys (${path}).`);
      return undefined;
    }
    const plain = parsePrivate(text) ?? parse(text);
    if (plain) return { path, text, publicKey: plain, hasPrivateKey: plain.isPrivateKey() };
    const publicKey = parse(inside ?? readSshFile(`${path}.pub`));
    const isLocked = inside ? publicKey : /ENCRYPTED|^Encryption: aes/m.test(text);
    if (isLocked) return { path, text, publicKey, hasPrivateKey: true };
    note(`${path} is no key that Belay can read.`);
  } catch (error) {
    note(`${path} cannot be read: ${errorText(error)}`);
  }
  return undefined;
}

/** OpenSSH's format has the public key in the clear, after three fields and the number of keys. */
function publicPart(text: string): Buffer | undefined {
  const body = /BEGIN OPENSSH PRIVATE KEY-+([^-]+)/.exec(text)?.[1];
  if (!body) return undefined;
  const bytes = Buffer.from(body, 'base64');
  let at = 'openssh-key-v1\0'.length;
  for (let field = 0; field < 3; field++) at += 4 + bytes.readUInt32BE(at);
  return bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at + 4));
}

function parsePrivate(text: string, passphrase?: string): ParsedKey | undefined {
  const isPkcs8 = /BEGIN (ENCRYPTED )?PRIVATE KEY/.test(text);
  const key = isPkcs8 ? parsePkcs8(text, passphrase) : parse(text, passphrase);
  return key?.isPrivateKey() ? key : undefined;
}

/** Some clouds hand out keys in this form, which ssh2 does not read. */
function parsePkcs8(text: string, passphrase = ''): ParsedKey | undefined {
  try {
    const key = createPrivateKey({ key: text, passphrase });
    const type = key.asymmetricKeyType === 'ec' ? 'sec1' : 'pkcs1';
    return parse(key.export({ type, format: 'pem' }));
  } catch {
    return undefined;
  }
}

function parse(data: string | Buffer, passphrase?: string): ParsedKey | undefined {
  const key = ssh2.utils.parseKey(data, passphrase);
  return key instanceof Error ? undefined : key;
}

function isSame(key: ParsedKey, other: ParsedKey | undefined): boolean {
  return other !== undefined && key.getPublicSSH().equals(other.getPublicSSH());
}
