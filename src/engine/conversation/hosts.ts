// The SSH hosts of a conversation, and how a command fares on each.

/** What the user picked, such as `web-*` or a group, and the hosts that it stood for. */
export interface Target {
  name: string;
  hosts: string[];
}

export type HostState =
  | 'running'
  | 'succeeded'
  | 'failed'
  | 'timed-out'
  | 'stopped'
  /** It printed more than a read may, and was ended. */
  | 'flooded'
  /** The connection dropped while the command ran. */
  | 'unknown'
  /** The command never started there. */
  | 'unreachable';

export interface HostReport {
  host: string;
  state: HostState;
  exitCode?: number;
  /** While it runs, a further sample. At the end, the whole or its head and tail. */
  output?: string;
  /** Names the stored output, if `output` is not the whole. */
  handle?: string;
  /** In place of `output`: a host that ended in the same way, with the same output. */
  sameAs?: string;
}

export function hostsOf(targets: Target[]): string[] {
  return [...new Set(targets.flatMap(({ hosts }) => hosts))];
}

/** Where a change stands, on the hosts that it has come to and on those of `hosts`. */
export function accountOf(hosts: string[], states: Map<string, HostState>): string {
  const lists = Map.groupBy(new Set([...states.keys(), ...hosts]), (host) => {
    const state = states.get(host) ?? 'unreachable';
    if (state === 'unreachable') return 'Untouched';
    return state === 'succeeded' ? 'Changed' : 'May be partly changed';
  });
  return [...lists].map(([label, names]) => `${label}: ${names.join(', ')}.`).join(' ');
}
