// Keeps one connection per host.
import { errorText } from '../../../conversation/messages.ts';
import type { Log, SignIn } from '../../../ports.ts';
import type { Secrets } from '../../../safety/secrets/secrets.ts';
import { joinSignals } from '../../../signals.ts';
import { unlessAborted } from '../../../waiting.ts';
import type { Directive } from '../config/directives.ts';
import { type HostSettings, hostSettings, readSshConfig } from '../config/settings.ts';
import type { Connection, RemoteCommand, RemoteExit } from '../connection.ts';
import { type Credentials, hostId } from './authentication.ts';
import { Dial, TooSlowError } from './dial.ts';
import { Identities } from './identities.ts';
import { type HostKeys, KnownHosts, UnknownKeyError } from './known-hosts.ts';
import type { Link } from './link.ts';
import { NewHosts } from './new-hosts.ts';
import { type Asker, Prompts } from './prompts.ts';
import { runRemotely } from './remote-run.ts';
import { SudoPasswords } from './sudo.ts';
import { Throttle } from './throttle.ts';

export interface ConnectionsOptions {
  signIn: SignIn;
  secrets: Pick<Secrets, 'hold'>;
  log: Log;
}

/** What the hosts of one `open` share. */
interface Visit extends Asker {
  newHosts: NewHosts;
}

interface Entry {
  id: string;
  link: Promise<Link>;
  /** That of the visit which began to connect. */
  signal: AbortSignal;
}

export class Connections {
  readonly #log: Log;
  readonly #credentials: Credentials;
  readonly #knownHosts: KnownHosts;
  readonly #sudo: SudoPasswords;
  /** ProxyCommands mostly lead through one bastion too. */
  readonly #proxies = new Throttle();
  readonly #entries = new Map<string, Entry>();
  readonly #links = new Set<Link>();
  readonly #runs = new Set<Promise<RemoteExit>>();
  readonly #closing = new AbortController();

  constructor({ signIn, secrets, log }: ConnectionsOptions) {
    const prompts = new Prompts(signIn, secrets);
    this.#log = log;
    this.#credentials = { prompts, identities: new Identities(prompts), passwords: new Map() };
    this.#knownHosts = new KnownHosts(log);
    this.#sudo = new SudoPasswords(prompts);
  }

  /** One per host, in order. What the user declines is not asked again for any of them. */
  open(hosts: string[], signal: AbortSignal): Promise<Connection>[] {
    const asker: Asker = { signal, declined: new Set() };
    const { visit, leave } = this.#visit(asker);
    let config: Directive[][] | undefined;
    const connections = hosts.map(async (name) => {
      const host = hostSettings(name, (config ??= readSshConfig()));
      await this.#link(host, visit);
      return this.#connection(host, asker);
    });
    // The caller may come to a failed one late, or never.
    void Promise.allSettled(connections).then(leave);
    return connections;
  }

  /** What is signed in stays so, lest a running command be cut off. */
  forgetPasswords(): void {
    this.#credentials.passwords.clear();
    this.#credentials.identities.lock();
    this.#sudo.forget();
  }

  /** Ends the commands that still run, and then every connection. */
  async close(): Promise<void> {
    this.#closing.abort(new Error('Belay is closing.'));
    await Promise.allSettled(this.#runs);
    await Promise.all([...this.#links].reverse().map((link) => link.close()));
  }

  #visit({ signal: given, declined }: Asker): { visit: Visit; leave(): void } {
    const { signal, release } = joinSignals([given, this.#closing.signal]);
    const asker = { signal, declined };
    const newHosts = new NewHosts(this.#credentials.prompts, asker);
    return { visit: { ...asker, newHosts }, leave: release };
  }

  async #visiting<T>(asker: Asker, use: (visit: Visit) => Promise<T>): Promise<T> {
    const { visit, leave } = this.#visit(asker);
    try {
      return await use(visit);
    } finally {
      leave();
    }
  }

  #connection(host: HostSettings, opened: Asker): Connection {
    return {
      run: (command) => {
        const asker = { ...opened, signal: command.signal };
        const run = this.#visiting(asker, (visit) => this.#run(host, command, visit));
        this.#runs.add(run);
        return run.finally(() => this.#runs.delete(run));
      },
      sftp: () =>
        this.#visiting(opened, (visit) => this.#using(host, visit, (link) => link.sftp())),
    };
  }

  #run(host: HostSettings, command: RemoteCommand, visit: Visit): Promise<RemoteExit> {
    const { signal, declined } = visit;
    const sudo = command.sudo && {
      dialogue: this.#sudo.dialogue(host, command.sudo.group),
      declined,
    };
    return this.#using(host, visit, (link) => runRemotely(link, { ...command, signal }, sudo));
  }

  /**
   * Tries again on a new link if this one turns out dead, as after sleep. That is safe, since `use`
   * rejects only if it has done nothing.
   */
  async #using<T>(host: HostSettings, visit: Visit, use: (link: Link) => Promise<T>): Promise<T> {
    const link = await this.#link(host, visit);
    try {
      return await use(link);
    } catch (error) {
      if (error !== link.lost.reason) throw error;
      return use(await this.#link(host, visit));
    }
  }

  async #link(host: HostSettings, visit: Visit): Promise<Link> {
    visit.signal.throwIfAborted();
    const entry = this.#entry(host, visit);
    try {
      return await unlessAborted(entry.link, visit.signal);
    } catch (error) {
      // Another caller, who had begun to connect, has given up.
      if (entry.signal.aborted && !visit.signal.aborted) return this.#link(host, visit);
      throw error;
    }
  }

  #entry(host: HostSettings, visit: Visit): Entry {
    const way = wayTo(host);
    const old = this.#entries.get(way);
    if (old?.id === hostId(host)) return old;
    old?.link.then((link) => link.closeWhenIdle()).catch(() => {});
    const entry = { id: hostId(host), link: this.#connect(host, visit), signal: visit.signal };
    const forget = (): void => {
      if (this.#entries.get(way) === entry) this.#entries.delete(way);
    };
    entry.link.then((link) => this.#keep(link, forget), forget);
    this.#entries.set(way, entry);
    return entry;
  }

  #keep(link: Link, forget: () => void): void {
    if (link.lost.aborted) return forget();
    if (this.#closing.signal.aborted) void link.close();
    this.#log.info(`SSH: connected to ${link.host.name}`);
    this.#links.add(link);
    link.lost.addEventListener('abort', () => {
      this.#log.info(`SSH: disconnected from ${link.host.name}`);
      this.#links.delete(link);
      forget();
    });
  }

  async #connect(host: HostSettings, visit: Visit): Promise<Link> {
    const keys = this.#knownHosts.of(host);
    if (keys.isNew) visit.newHosts.expect(host);
    try {
      return await this.#dialTrusting(host, keys, visit);
    } catch (error) {
      if (visit.signal.aborted) throw error;
      const lacking = host.unsupported.join(', ');
      const note = lacking && ` The SSH config also has what Belay does not support: ${lacking}.`;
      this.#log.warn(`SSH: ${errorText(error)}${note}`);
      throw new Error(errorText(error) + note);
    } finally {
      visit.newHosts.forget(host);
    }
  }

  /** Hangs up while the user looks at a new key, as the server would not wait for long. */
  async #dialTrusting(host: HostSettings, keys: HostKeys, visit: Visit): Promise<Link> {
    try {
      return await this.#dial(host, keys, visit);
    } catch (error) {
      if (!(error instanceof UnknownKeyError)) throw error;
      const asking = visit.newHosts.isTrusted(host, error.key);
      if (!(await unlessAborted(asking, visit.signal))) throw error;
      this.#knownHosts.add(host, error.key);
      return this.#dial(host, this.#knownHosts.of(host), visit);
    }
  }

  async #dial(host: HostSettings, keys: HostKeys, visit: Visit): Promise<Link> {
    const attempt = async (): Promise<Link> => {
      const jump = host.jump && (await this.#jumpFor(host.name, host.jump, visit));
      const dial = new Dial({ host, keys, jump, credentials: this.#credentials, asker: visit });
      const throttle = host.proxyCommand ? this.#proxies : jump?.throttle;
      return throttle ? throttle.run(() => dial.connect()) : dial.connect();
    };
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof TooSlowError) return attempt();
      throw error;
    }
  }

  async #jumpFor(name: string, jump: HostSettings, visit: Visit): Promise<Link> {
    try {
      return await this.#link(jump, visit);
    } catch (error) {
      visit.signal.throwIfAborted();
      throw new Error(`${name} is reached through ${jump.name}. ${errorText(error)}`);
    }
  }
}

function wayTo({ name, jump }: HostSettings): string {
  return jump ? `${wayTo(jump)},${name}` : name;
}
