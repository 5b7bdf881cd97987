// Decides whether a rated call runs, asks or is refused.
import type { Message } from '../conversation/messages.ts';
import type { Question, Rating, RiskLevel, Ruling, SafetyMode } from '../conversation/events.ts';
import { hostMayMatch } from './hosts.ts';
import { isAbove } from './levels.ts';
import { patternFor } from './patterns.ts';
import { readsAsRoot } from './root.ts';
import { allowing, partsToAllow, type RatedCall, restricts } from './rules.ts';

export interface Policy {
  mode: SafetyMode;
  allow: string[];
  ask: string[];
  deny: string[];
  /** The folders are not trusted, so nothing but reading files is on offer. */
  restricted: boolean;
  /** Plan mode. */
  onlyReads: boolean;
  /** The user has said to apply edits without asking. */
  applyEdits: boolean;
  /** Patterns of the hosts that are pinned to strict mode. */
  strictHosts: string[];
  /** Where the user has said that safe calls may run as root. */
  rootHosts: string[];
  /** The web hosts that the user has agreed to in this conversation. */
  fetchHosts: string[];
}

export interface Case extends Omit<RatedCall, 'level' | 'host'> {
  rating: Rating;
  /** The ratings of all that it does. */
  parts: Rating[];
  /** Absent on this machine. */
  hosts?: string[];
  /** The web host that it fetches from. */
  site?: string;
  readsFiles: boolean;
  /** All that it does is to ask the user. */
  isForm: boolean;
  /** Its arguments hold the mask of a secret, which it would use as if it were the real thing. */
  holdsMask: boolean;
}

const RUNS_UP_TO: Record<SafetyMode, RiskLevel> = {
  strict: 'safe',
  balanced: 'safe',
  permissive: 'medium',
};
const ROUTINE: Message['code'][] = [
  'reads-workspace',
  'reads-output',
  'reads-background',
  'finds-tools',
  'delegates',
  'loads-skill',
  'shows-plan',
];

/** Reading a key, a web page or a log as root changes nothing, though it asks. */
function onlyReads({ rating, parts, readsFiles, site }: Case): boolean {
  if (rating.reason.code === 'stops-background') return false;
  if (rating.reason.code === 'reads-anywhere') return true;
  return rating.level === 'safe' || readsFiles || site !== undefined || readsAsRoot(parts);
}

function refusal(given: Case, policy: Policy): Rating | undefined {
  const { rating, readsFiles, isForm, holdsMask } = given;
  if (rating.level === 'refused') return rating;
  if (policy.restricted && !readsFiles && !isForm) {
    return { ...rating, reason: { code: 'restricted-mode' } };
  }
  if (policy.onlyReads && !onlyReads(given)) return { ...rating, reason: { code: 'plan-mode' } };
  if (holdsMask && rating.level !== 'safe') return { ...rating, reason: { code: 'holds-mask' } };
  return undefined;
}

function restriction(call: RatedCall, rating: Rating, { ask, deny }: Policy): Ruling | undefined {
  const denying = deny.find((pattern) => restricts(pattern, call) === 'yes');
  if (denying !== undefined) {
    const reason = { code: 'rule-denies', args: { pattern: denying } } as const;
    return { decision: 'refuse', by: 'rule', rule: denying, rating: { ...rating, reason } };
  }
  const asking = [...ask, ...deny].find((pattern) => restricts(pattern, call));
  if (asking === undefined) return undefined;
  // Where the call has a risk of its own, that is what the user must read.
  const reason =
    rating.level === 'safe'
      ? ({ code: 'rule-asks', args: { pattern: asking } } as const)
      : rating.reason;
  return { decision: 'ask', by: 'rule', rule: asking, rating: { ...rating, reason } };
}

function modeRuns({ rating, readsFiles }: Case, mode: SafetyMode): boolean {
  if (mode === 'strict' && !(readsFiles && ROUTINE.includes(rating.reason.code))) return false;
  return !isAbove(rating.level, RUNS_UP_TO[mode]);
}

function modeOn(host: string | undefined, { mode, strictHosts }: Policy): SafetyMode {
  return host && strictHosts.some((pattern) => hostMayMatch(pattern, host)) ? 'strict' : mode;
}

function isGranted({ rating, parts, site }: Case, policy: Policy, host?: string): boolean {
  if (site) return rating.level === 'medium' && policy.fetchHosts.includes(site);
  if (host === undefined) return policy.applyEdits && rating.level === 'low';
  return modeOn(host, policy) !== 'strict' && policy.rootHosts.includes(host) && readsAsRoot(parts);
}

function decideOn(host: string | undefined, given: Case, policy: Policy): Ruling {
  const { rating } = given;
  const mode = modeOn(host, policy);
  const refused = refusal(given, policy);
  if (refused) return { decision: 'refuse', by: 'belay', rating: refused };

  const call = { ...given, host, level: rating.level };
  const restricted = restriction(call, rating, policy);
  if (given.isForm && restricted?.decision !== 'refuse') {
    return { decision: 'ask', by: 'belay', rating };
  }
  if (restricted) return restricted;
  if (modeRuns(given, mode)) return { decision: 'run', by: mode, rating };
  if (isGranted(given, policy, host)) return { decision: 'run', by: 'grant', rating };

  const rules = allowing(policy.allow, call, mode === 'strict');
  if (rules) return { decision: 'run', by: 'rule', rule: rules.join(', '), rating };
  return { decision: 'ask', by: mode, rating };
}

/** On several hosts, the strictest ruling holds for all. */
export function decide(given: Case, policy: Policy): Ruling {
  const rulings = (given.hosts ?? [undefined]).map((host) => decideOn(host, given, policy));
  const rank = ({ decision }: Ruling): number => ['run', 'ask', 'refuse'].indexOf(decision);
  return rulings.reduce((strictest, each) => (rank(each) > rank(strictest) ? each : strictest));
}

export type Offers = Pick<Question, 'patterns' | 'offersRoot'>;

/** What the user can say so as not to be asked the like again. */
export function offersFor(given: Case, ruling: Ruling, policy: Policy): Offers {
  if (ruling.decision !== 'ask' || ruling.by === 'rule' || given.isForm) return {};
  const asRoot = given.hosts && decide(given, { ...policy, rootHosts: given.hosts });
  if (asRoot?.decision === 'run') return { offersRoot: true };
  return { patterns: patternsToOffer(given, policy) };
}

function patternsToOffer(given: Case, policy: Policy): string[] | undefined {
  const { tool, command, paths, site, hosts, rating } = given;
  if (isAbove(rating.level, 'medium')) return undefined;
  if (site) return [`${tool} ${site}`];
  if (!command) return paths ? undefined : [tool];
  const strict = (hosts ?? [undefined]).some((host) => modeOn(host, policy) === 'strict');
  const subjects = partsToAllow(command.parts, strict).flatMap((part) => patternFor(part) ?? []);
  const where = hosts ? `${tool}@${hosts.join(',')} ` : '';
  const patterns = [...new Set(subjects)].map((subject) => where + subject);
  const allow = [...policy.allow, ...patterns];
  if (decide(given, { ...policy, allow }).decision !== 'run') return undefined;
  return patterns.filter((pattern) => !policy.allow.includes(pattern));
}
