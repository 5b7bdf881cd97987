// Decides whether a rated call runs, asks or is refused.
import type { Message } from '../conversation/messages.ts';
import type { Rating, RiskLevel, Ruling, SafetyMode } from '../conversation/events.ts';
import { isAbove } from './levels.ts';
import { patternFor } from './patterns.ts';
import { allowing, partsToAllow, type RatedCall, restricts } from './rules.ts';

export interface Policy {
  mode: SafetyMode;
  allow: string[];
  ask: string[];
  deny: string[];
  /** The folders are not trusted, so nothing but reading files is on offer. */
  restricted: boolean;
  /** The user has said to apply edits without asking. */
  applyEdits: boolean;
}

export interface Case extends Omit<RatedCall, 'level'> {
  rating: Rating;
  readsFiles: boolean;
  /** Its arguments hold the mask of a secret, which it would use as if it were the real thing. */
  holdsMask: boolean;
}

const RUNS_UP_TO: Record<SafetyMode, RiskLevel> = {
  strict: 'safe',
  balanced: 'safe',
  permissive: 'medium',
};
const ROUTINE: Message['code'][] = ['reads-workspace', 'reads-output'];

function refusal(
  { rating, readsFiles, holdsMask }: Case,
  { restricted }: Policy,
): Rating | undefined {
  if (rating.level === 'refused') return rating;
  if (restricted && !readsFiles) return { ...rating, reason: { code: 'restricted-mode' } };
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

export function decide(given: Case, policy: Policy): Ruling {
  const { rating } = given;
  const { mode } = policy;
  const refused = refusal(given, policy);
  if (refused) return { decision: 'refuse', by: 'belay', rating: refused };

  const call = { ...given, level: rating.level };
  const restricted = restriction(call, rating, policy);
  if (restricted) return restricted;
  if (modeRuns(given, mode)) return { decision: 'run', by: mode, rating };
  if (policy.applyEdits && rating.level === 'low') return { decision: 'run', by: 'grant', rating };

  const rules = allowing(policy.allow, call, mode === 'strict');
  if (rules) return { decision: 'run', by: 'rule', rule: rules.join(', '), rating };
  return { decision: 'ask', by: mode, rating };
}

/** The patterns that would let this command run unasked, where "always allow" is on offer. */
export function patternsToOffer(given: Case, ruling: Ruling, policy: Policy): string[] | undefined {
  if (!given.command || ruling.by === 'rule' || isAbove(ruling.rating.level, 'medium'))
    return undefined;
  const parts = partsToAllow(given.command.parts, policy.mode === 'strict');
  const patterns = [...new Set(parts.flatMap((part) => patternFor(part) ?? []))];
  const allow = [...policy.allow, ...patterns];
  if (decide(given, { ...policy, allow }).decision !== 'run') return undefined;
  return patterns.filter((pattern) => !policy.allow.includes(pattern));
}
