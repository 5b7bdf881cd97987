import { hostsOf, type Target } from '../conversation/hosts.ts';
import { ProblemError } from '../conversation/messages.ts';
import { hostMatches } from '../safety/hosts.ts';
import { type Hosts, MAX_HOSTS } from '../sources/ssh/hosts.ts';
import { hasHost, type Role, targetsFor } from './role.ts';

function lacks(host: string): never {
  throw new ProblemError({ code: 'role-lacks-host', args: { host } });
}

/**
 * The hosts that a role can pick. A pattern stands only for those that the operator has listed:
 * else `web-*` would also let in `web-1@elsewhere`.
 */
export class RoleHosts {
  readonly #hosts: Hosts;
  readonly #role: Role;

  constructor(hosts: Hosts, role: Role) {
    this.#hosts = hosts;
    this.#role = role;
  }

  async choices(): Promise<{ hosts: string[]; groups: Target[] }> {
    const role = this.#role;
    if (role.hosts.length === 0) return { hosts: [], groups: [] };
    const { hosts, groups } = await this.#hosts.choices();
    const named = role.hosts.filter((name) => !name.includes('*'));
    const known = new Set([...hosts, ...hostsOf(groups), ...named]);
    return {
      hosts: [...known].filter((host) => hasHost(role, host)),
      groups: targetsFor(role, groups),
    };
  }

  /** Of a group or a pattern, it gives the hosts that the role has. */
  async pick(names: string[]): Promise<Target[]> {
    const { hosts, groups } = await this.choices();
    return [...new Set(names)].map((name) => {
      const group = groups.find((each) => each.name === name);
      const found = group?.hosts ?? hosts.filter((host) => hostMatches(name, host));
      return found.length > 0 ? { name, hosts: found } : lacks(name);
    });
  }

  async assertHas(targets: Target[]): Promise<void> {
    const picked = hostsOf(targets);
    if (picked.length === 0) return;
    if (picked.length > MAX_HOSTS) {
      throw new ProblemError({ code: 'too-many-hosts', args: { limit: MAX_HOSTS } });
    }
    const { hosts } = await this.choices();
    for (const host of picked) if (!hosts.includes(host)) lacks(host);
  }
}
