// Which password sudo gets.
import type { Target } from '../../../conversation/hosts.ts';
import { atMost } from '../../../waiting.ts';
import type { HostSettings } from '../config/settings.ts';
import { hostId } from './authentication.ts';
import type { Asker, Prompts } from './prompts.ts';

/** Sudo's usual number. After the last it gives up, and so never shows that it was wrong. */
const TRIES = 3;
/** Sudo says nothing when it takes a password, and refuses one after two or three seconds. */
const VERDICT_MS = 4000;

interface GroupPassword {
  password?: string;
  /** A host has taken it. Until then, a refusal is more likely a typo than a host that differs. */
  proven: boolean;
  /** The last one that was entered was refused. */
  mistyped?: boolean;
  /** The other hosts wait for the first, so that a typo cannot lock an account that they share. */
  judged?: Promise<void>;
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

  forget(): void {
    this.#groups.clear();
    this.#hosts.clear();
  }

  dialogue(host: HostSettings, target: Target): SudoDialogue {
    // A host that joins a group later must not get the password that was given for the others.
    const key = JSON.stringify(target);
    const group = this.#groups.get(key) ?? { proven: false };
    const own = this.#hosts.get(hostId(host)) ?? { refused: new Set(), asked: false };
    this.#groups.set(key, group);
    this.#hosts.set(hostId(host), own);
    return new SudoDialogue(this.#prompts, { host: host.name, group: target.name }, group, own);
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
  /** Set while this command is the first to try the group's password. */
  #endTrial?: () => void;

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
    this.#refuse(process);
    if (this.#failures >= TRIES) return undefined;
    const mustWaitForTrial = !this.#group.proven && this.#endTrial === undefined;
    const password =
      (mustWaitForTrial ? undefined : this.#known()) ??
      (await this.#prompts.inTurn(asker, async () => {
        await this.#group.judged;
        return this.#known() ?? this.#ask(asker);
      }));
    if (!password || password.includes('\n')) return undefined;
    this.#given.set(process, password);
    return password;
  }

  /** Sudo has said that it gives up, which with `passwd_tries=1` is the only sign of a refusal. */
  gaveUp(): void {
    const process = [...this.#given.keys()].at(-1);
    if (process !== undefined) this.#refuse(process);
  }

  /** With a code, the command has ended by itself, so the last answer has been judged. */
  finish(code?: number): void {
    if (code && this.#failures >= TRIES - 1) this.gaveUp();
    this.#endTrial?.();
    const password = [...this.#given.values()].at(-1);
    if (code === undefined || password === undefined) return;
    this.#own.password = password;
    this.#own.refused.clear();
    if (password === this.#group.password) this.#group.proven = true;
  }

  /** Takes what that sudo was given, if anything, for wrong. */
  #refuse(process: string): void {
    const password = this.#given.get(process);
    if (password === undefined) return;
    this.#given.delete(process);
    this.#own.refused.add(password);
    this.#failures++;
    if (password === this.#group.password && !this.#group.proven) {
      this.#group.password = undefined;
      this.#group.mistyped = true;
    }
    this.#endTrial?.();
    this.#endTrial = undefined;
  }

  /** The last try is left to the user. */
  #mayGuess(): boolean {
    return this.#own.refused.size < TRIES - 1;
  }

  #known(): string | undefined {
    const { password, refused } = this.#own;
    const likeliest = password ?? (this.#mayGuess() ? this.#group.password : undefined);
    return likeliest === undefined || refused.has(likeliest) ? undefined : likeliest;
  }

  async #ask(asker: Asker): Promise<string | undefined> {
    const own = this.#own;
    const isForGroup = !this.#group.proven && !own.asked && this.#mayGuess();
    const subject = isForGroup ? this.#names.group : this.#names.host;
    const isGroupsName = subject === this.#names.group;
    const isAgain = own.refused.size > 0 && (isGroupsName || own.asked);
    const retry = isAgain || (isForGroup && this.#group.mistyped === true);
    const password = await this.#prompts.secret({ kind: 'sudo', subject, retry }, 'sudo', asker);
    if (password === undefined) return undefined;
    own.password = isForGroup ? undefined : password;
    if (isForGroup) this.#beginTrial(password);
    else own.asked = true;
    return password;
  }

  #beginTrial(password: string): void {
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#endTrial = resolve;
    this.#group.password = password;
    this.#group.judged = atMost(VERDICT_MS, promise);
  }
}
