// Which password sudo gets.
import type { HostSettings } from '../config/settings.ts';
import { hostId } from './authentication.ts';
import type { Asker, Prompts } from './prompts.ts';

/** Sudo's usual number. After the last it gives up, and so never shows that it was wrong. */
const TRIES = 3;

interface GroupPassword {
  password?: string;
  /** A host has taken it. Until then a refusal more likely means a slip than a host that differs. */
  proven: boolean;
}

interface HostPassword {
  password?: string;
  refused: Set<string>;
  /** The user has been asked for this host alone. */
  asked: boolean;
}

export class SudoPasswords {
  readonly #prompts: Prompts;
  readonly #groups = new Map<string, GroupPassword>();
  readonly #hosts = new Map<string, HostPassword>();

  constructor(prompts: Prompts) {
    this.#prompts = prompts;
  }

  dialogue(host: HostSettings, groupName: string): SudoDialogue {
    const group = this.#groups.get(groupName) ?? { proven: false };
    const own = this.#hosts.get(hostId(host)) ?? { refused: new Set(), asked: false };
    this.#groups.set(groupName, group);
    this.#hosts.set(hostId(host), own);
    return new SudoDialogue(this.#prompts, { host: host.name, group: groupName }, group, own);
  }
}

/** Answers the sudos of one command. */
export class SudoDialogue {
  readonly #prompts: Prompts;
  readonly #names: { host: string; group: string };
  readonly #group: GroupPassword;
  readonly #own: HostPassword;
  /** By process. One that asks again has refused what it was given. */
  readonly #given = new Map<string, string>();
  #failures = 0;

  constructor(
    prompts: Prompts,
    names: { host: string; group: string },
    group: GroupPassword,
    own: HostPassword,
  ) {
    this.#prompts = prompts;
    this.#names = names;
    this.#group = group;
    this.#own = own;
  }

  /** Undefined makes that sudo fail. */
  async answer(process: string, asker: Asker): Promise<string | undefined> {
    const refused = this.#given.get(process);
    this.#given.delete(process);
    if (refused !== undefined) {
      this.#own.refused.add(refused);
      this.#failures++;
    }
    if (this.#failures >= TRIES) return undefined;
    const password =
      this.#known() ??
      (await this.#prompts.inTurn(asker, async () => this.#known() ?? this.#ask(asker)));
    if (!password || password.includes('\n')) return undefined;
    this.#given.set(process, password);
    return password;
  }

  /** The command has ended by itself, so the last answer has been judged. */
  finish(code: number): void {
    const password = [...this.#given.values()].at(-1);
    if (password === undefined) return;
    if (code !== 0 && this.#failures >= TRIES - 1) {
      this.#own.refused.add(password);
      return;
    }
    this.#own.password = password;
    this.#own.refused.clear();
    if (password === this.#group.password) this.#group.proven = true;
  }

  /** The last try is left to the user. */
  #mayGuess(): boolean {
    return this.#own.refused.size < TRIES - 1;
  }

  #known(): string | undefined {
    const { password, refused } = this.#own;
    const candidates =
      password === undefined && this.#mayGuess() ? [this.#group.password] : [password];
    return candidates.find((each) => each !== undefined && !refused.has(each));
  }

  async #ask(asker: Asker): Promise<string | undefined> {
    const own = this.#own;
    const isForGroup = !this.#group.proven && !own.asked && this.#mayGuess();
    const subject = isForGroup ? this.#names.group : this.#names.host;
    const isGroupsName = subject === this.#names.group;
    const retry = own.refused.size > 0 && (isGroupsName || own.asked);
    const password = await this.#prompts.secret({ kind: 'sudo', subject, retry }, 'sudo', asker);
    if (password === undefined) return undefined;
    own.password = isForGroup ? undefined : password;
    if (isForGroup) this.#group.password = password;
    else own.asked = true;
    return password;
  }
}
