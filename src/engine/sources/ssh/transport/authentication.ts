// Chooses, step by step, how to sign in to one host.
import ssh2, {
  type AnyAuthMethod,
  type BaseAgent,
  type ParsedKey,
  type Prompt,
  type SignCallback,
  type SigningRequestOptions,
} from 'ssh2';
import type { HostSettings, Method } from '../config/settings.ts';
import type { Identities, Identity } from './identities.ts';
import type { Asker, Prompts } from './prompts.ts';

const TRIES = 3;
const PASSWORD = /password|密码|口令/i;
/** A question for a password that must not be remembered or given again. */
const SINGLE_USE = /one.?time|otp|code|token|verif|\bnew\b|动态|验证|一次|新/i;

export interface Credentials {
  prompts: Prompts;
  identities: Identities;
  /** Kept by host, so that a dropped connection comes back without a question. */
  passwords: Map<string, string>;
}

/** The handshake that is signing in. */
export interface Handshake {
  /** Stops its clock. Never resolves once the handshake has failed. */
  waitForUser<T>(work: Promise<T>): Promise<T>;
  fail(error: unknown): void;
}

export function hostId(host: HostSettings): string {
  return JSON.stringify(host);
}

export class Authentication {
  readonly #host: HostSettings;
  readonly #credentials: Credentials;
  readonly #asker: Asker;
  readonly #handshake: Handshake;
  readonly #notes = new Set<string>();
  /** The questions that were answered. One that comes again was answered wrongly. */
  readonly #answered = new Set<string>();
  #keys: Identity[] | undefined;
  #offered: string[] = [];
  #hasSigned = false;
  #tries = 0;
  /** Keyboard-interactive was tried, and has asked nothing. */
  #isMute = false;

  constructor(host: HostSettings, credentials: Credentials, asker: Asker, handshake: Handshake) {
    this.#host = host;
    this.#credentials = credentials;
    this.#asker = asker;
    this.#handshake = handshake;
  }

  /** `offered` is what the server would take now. Rejects when nothing is left to try. */
  async next(offered: string[] | null, partlyDone: boolean): Promise<AnyAuthMethod> {
    // After an agent's key ssh2 does not pass on what else the server wants. This asks again.
    if (!offered || this.#hasSigned) {
      this.#hasSigned = false;
      return { type: 'none', username: this.#host.user };
    }
    if (partlyDone) this.#tries = 0;
    if (offered.join() !== this.#offered.join()) this.#isMute = false;
    this.#offered = offered;
    for (const method of this.#host.methods.filter((each) => offered.includes(each))) {
      const attempt = await this.#attempt(method);
      if (attempt) return attempt;
    }
    throw this.#failure();
  }

  async #attempt(method: Method): Promise<AnyAuthMethod | undefined> {
    const username = this.#host.user;
    if (method === 'publickey') return this.#nextKey();
    if (this.#tries >= TRIES) return undefined;
    if (method === 'password') {
      this.#tries++;
      return { type: method, username, password: await this.#ask() };
    }
    if (this.#isMute) return undefined;
    this.#isMute = true;
    return {
      type: method,
      username,
      prompt: (_name, instructions, _language, prompts, finish) => {
        this.#answer(instructions, prompts).then(finish).catch(this.#handshake.fail);
      },
    };
  }

  async #nextKey(): Promise<AnyAuthMethod | undefined> {
    const note = (sentence: string): void => void this.#notes.add(sentence);
    this.#keys ??= await this.#credentials.identities.of(this.#host, this.#asker, note);
    const identity = this.#keys.shift();
    if (!identity) return undefined;
    const key = await this.#handshake.waitForUser(identity.publicKey());
    if (!key) return this.#nextKey();
    return { type: 'agent', username: this.#host.user, agent: this.#agentFor(identity, key) };
  }

  /** Only an agent may take its time to sign, so each key is handed to ssh2 as one. */
  #agentFor(identity: Identity, key: ParsedKey): BaseAgent {
    const sign = (
      _: unknown,
      data: Buffer,
      options: SigningRequestOptions,
      done: SignCallback,
    ): void => {
      const signed = (signature: Buffer): void => {
        this.#hasSigned = true;
        done(null, signature);
      };
      this.#handshake
        .waitForUser(identity.sign(data, options).catch(() => undefined))
        .then((signature) => (signature ? signed(signature) : done(new Error('Not signed'))))
        .catch(this.#handshake.fail);
    };
    const getIdentities = (done: (error: null, keys: ParsedKey[]) => void): void =>
      done(null, [key]);
    return Object.assign(Object.create(ssh2.BaseAgent.prototype), { getIdentities, sign });
  }

  async #answer(instructions: string, prompts: Prompt[]): Promise<string[]> {
    if (this.#isMute) this.#tries++;
    this.#isMute = false;
    const answers = [];
    for (const { prompt } of prompts) answers.push(await this.#ask(prompt, instructions));
    return answers;
  }

  /** A password is remembered until the server asks for it again. A code never is. */
  async #ask(question?: string, instructions = ''): Promise<string> {
    const { prompts, passwords } = this.#credentials;
    const { user, name } = this.#host;
    const subject = `${user}@${name.slice(name.lastIndexOf('@') + 1)}`;
    // The `user@host` in a question could hold any of the words that are looked for.
    const words = question?.replace(/(?<!\S)\S+@\S+/, '') ?? 'password';
    const kind = PASSWORD.test(words) && !SINGLE_USE.test(words) ? 'password' : 'code';
    const topic = kind === 'password' ? kind : words;
    const retry = this.#answered.has(topic);
    this.#answered.add(topic);
    const id = hostId(this.#host);
    if (kind === 'password' && retry) passwords.delete(id);
    const kept = kind === 'password' ? passwords.get(id) : undefined;
    if (kept !== undefined) return kept;

    const prompt = question === undefined ? undefined : `${instructions}\n${question}`.trim();
    const asking = prompts.inTurn(this.#asker, async () => {
      const answer = await prompts.secret({ kind, subject, prompt, retry }, 'sign-in', this.#asker);
      if (answer === undefined) {
        const need = kind === 'password' ? 'a password' : 'a code';
        throw this.#explained(
          `${subject} asks for ${need}, and none was given. ` +
            'The user can enter it when asked, or set up a key.',
        );
      }
      if (kind === 'password') passwords.set(id, answer);
      return answer;
    });
    return this.#handshake.waitForUser(asking);
  }

  #failure(): Error {
    const { user, name } = this.#host;
    const start = `${name} did not let ${user} sign in.`;
    if (this.#tries > 0) {
      this.#credentials.passwords.delete(hostId(this.#host));
      return this.#explained(
        `${start} It refused the password or code. Check it, and the User in the SSH config.`,
      );
    }
    return this.#explained(
      `${start} It takes: ${this.#offered.join(', ')}. ` +
        'Check User and IdentityFile in the SSH config, or add the key with ssh-add. ' +
        'Certificates, hardware keys and Kerberos are not supported.',
    );
  }

  #explained(message: string): Error {
    return new Error([message, ...this.#notes].join(' '));
  }
}
