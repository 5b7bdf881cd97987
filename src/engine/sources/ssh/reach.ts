import { hostsOf, type Target } from '../../conversation/hosts.ts';
import { hostMatches } from '../../safety/hosts.ts';
import type { Connection } from './connection.ts';
import type { Hosts } from './hosts.ts';

/** The hosts that the user picked. Tools get to a connection through this alone. */
export class Reach {
  readonly #targets: Target[];
  readonly #hosts: Hosts;
  readonly #pickedNow: () => Target[];

  /** The model is told of those that are picked now. A message in mid-turn can take some away. */
  constructor(hosts: Hosts, pickedNow: () => Target[]) {
    this.#targets = pickedNow();
    this.#hosts = hosts;
    this.#pickedNow = pickedNow;
  }

  /** Such as `web-* (web-1, web-2), db`. */
  describe(): string {
    return this.#targets
      .map(({ name, hosts }) => (hosts.join() === name ? name : `${name} (${hosts.join(', ')})`))
      .join(', ');
  }

  /** The hosts that the model's names stand for. Throws advice if one was not picked. */
  resolve(names: string[]): string[] {
    const picked = hostsOf(this.#targets);
    const hosts = names.flatMap((name) => {
      const target = this.#targets.find((each) => each.name === name);
      const found = target?.hosts ?? picked.filter((host) => hostMatches(name, host));
      if (found.length > 0) return found;
      throw new Error(`The user has not picked "${name}". The hosts are: ${this.describe()}.`);
    });
    return [...new Set(hosts)];
  }

  has(host: string): boolean {
    return hostsOf(this.#targets).includes(host);
  }

  /** Hosts that were picked together share one `sudo` password. */
  groupOf(host: string): Target {
    return this.#targets.find(({ hosts }) => hosts.includes(host)) ?? { name: host, hosts: [host] };
  }

  /** Connects to all at once, so that the user hears of unknown keys in one prompt. */
  open(hosts: string[], signal: AbortSignal): Map<string, Promise<Connection>> {
    const picked = hosts.filter((host) => this.#isStillPicked(host));
    const opened = this.#hosts.open(picked, signal);
    const connections = new Map(
      hosts.map((host) => [host, this.#guarded(host, opened[picked.indexOf(host)])]),
    );
    // A rollout may halt before it gets to a host that has failed.
    void Promise.allSettled(connections.values());
    return connections;
  }

  #isStillPicked(host: string): boolean {
    return this.#pickedNow().some(({ hosts }) => hosts.includes(host));
  }

  async #guarded(host: string, opening?: Promise<Connection>): Promise<Connection> {
    const connection = await opening;
    const checked = (): Connection => {
      if (connection && this.#isStillPicked(host)) return connection;
      throw new Error(`The user no longer has ${host} picked.`);
    };
    checked();
    return { run: async (command) => checked().run(command), sftp: async () => checked().sftp() };
  }
}
