// The hosts of a call, folded so that those that differ stand out.
import type { HostReport, HostState } from '../../engine/conversation/hosts.ts';
import type { CallRow } from '../../engine/conversation/transcript.ts';

export interface HostGroup extends Pick<HostReport, 'exitCode' | 'output' | 'handle'> {
  hosts: string[];
  state: HostState | 'waiting' | 'untouched';
  /** It has ended otherwise than most of the hosts. */
  outlier: boolean;
}

type Entry = Omit<HostGroup, 'hosts' | 'outlier'> & { host: string };

function entriesOf({ hosts: reports = [], rated, state }: CallRow): Entry[] {
  const over = state.phase === 'ended';
  const byHost = new Map(reports.map((report) => [report.host, report]));
  const reported = reports.map((report): Entry => {
    if (over && report.state === 'running') return { ...report, state: 'unknown' };
    return { ...(byHost.get(report.sameAs ?? '') ?? report), host: report.host };
  });
  const rest = (rated?.hosts ?? []).filter((host) => !byHost.has(host));
  return [
    ...reported,
    ...rest.map((host): Entry => ({ host, state: over ? 'untouched' : 'waiting' })),
  ];
}

/** By content, since `sameAs` does not reach across a Continue. */
function likenessOf({ host, state, exitCode, output = '', handle }: Entry): string {
  return state === 'running' ? host : JSON.stringify([state, exitCode, output, handle]);
}

function hasEnded({ state }: HostGroup): boolean {
  return state !== 'running' && state !== 'waiting' && state !== 'untouched';
}

const collator = new Intl.Collator('en', { numeric: true });

/** Those that have ended, the rarest first and failures before their equals, and then the rest. */
export function groupHosts(row: CallRow): HostGroup[] {
  const entries = entriesOf(row).sort((a, b) => collator.compare(a.host, b.host));
  const groups = [...Map.groupBy(entries, likenessOf).values()].map((alike): HostGroup => {
    const { state, exitCode, output, handle } = alike[0] as Entry;
    const hosts = alike.map(({ host }) => host);
    return { hosts, state, exitCode, output, handle, outlier: false };
  });
  const succeeded = ({ state }: HostGroup): number => Number(state === 'succeeded');
  const ended = groups
    .filter(hasEnded)
    .sort((a, b) => a.hosts.length - b.hosts.length || succeeded(a) - succeeded(b));
  const usual = ended.find(({ hosts }) => hosts.length > entries.length / 2);
  return [
    ...ended.map((group) => ({ ...group, outlier: usual !== undefined && group !== usual })),
    ...groups.filter(({ state }) => state === 'running'),
    ...groups.filter(({ state }) => state === 'waiting' || state === 'untouched'),
  ];
}
