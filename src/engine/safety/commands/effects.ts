// What a command can do. Each effect is also the code of its reason.
import type { Rating, RiskLevel } from '../../conversation/events.ts';
import type { COMMAND_REASONS } from '../../conversation/reasons/commands.ts';
import { isAbove } from '../levels.ts';
import { readable } from './shell/values.ts';

const LEVELS = {
  'only-reads': 'safe',

  'unknown-program': 'medium',
  'unknown-use': 'medium',
  'unknown-flag': 'medium',
  'unknown-word': 'medium',
  'runs-code': 'medium',
  'runs-project': 'medium',
  'changes-files': 'medium',
  'overwrites-file': 'medium',
  'appends-file': 'medium',
  'changes-state': 'medium',
  'changes-repository': 'medium',
  'changes-packages': 'medium',
  'changes-shell': 'medium',
  'sets-variable': 'medium',
  connects: 'medium',
  'shows-private': 'medium',
  'shows-unchecked': 'medium',

  'shows-credentials': 'high',
  'writes-outside': 'high',
  'writes-guarded': 'high',
  'unknown-file': 'high',
  deletes: 'high',
  'discards-work': 'high',
  publishes: 'high',
  elevates: 'high',
  'stops-processes': 'high',
  'controls-services': 'high',
  'changes-system': 'high',
  'changes-access': 'high',
  'reads-secrets': 'high',
  'hides-code': 'high',
  unparseable: 'high',

  'powers-off': 'critical',
  'drops-data': 'critical',
  'cuts-network': 'critical',
  'changes-disk': 'critical',
  'breaks-system': 'critical',
  'may-wipe': 'critical',

  'wipes-root': 'refused',
  'wipes-home': 'refused',
  'wipes-disk': 'refused',
  'wrecks-access': 'refused',
  'fork-bomb': 'refused',
} as const satisfies Partial<Record<keyof typeof COMMAND_REASONS, RiskLevel>>;

export type Effect = keyof typeof LEVELS;

/** An effect, at its own level unless the path rules gave another. */
export type Finding = Effect | { effect: Effect; level: RiskLevel; path?: string };

export const QUOTE_LENGTH = 80;

export function levelOf(finding: Finding): RiskLevel {
  return typeof finding === 'string' ? LEVELS[finding] : finding.level;
}

export function effectOf(finding: Finding): Effect {
  return typeof finding === 'string' ? finding : finding.effect;
}

export function worst(findings: Finding[]): Finding {
  let result: Finding = 'only-reads';
  for (const each of findings) {
    // Among equals, that a private file is read is what the user would least expect.
    const isTelling = levelOf(each) === levelOf(result) && effectOf(each) === 'shows-private';
    if (isTelling || isAbove(levelOf(each), levelOf(result))) result = each;
  }
  return result;
}

export function toRating(finding: Finding, source: string): Rating {
  const { effect, path } = typeof finding === 'string' ? { effect: finding, path: '' } : finding;
  const args = { part: quote(source), ...(path && { path }) };
  return { level: levelOf(finding), reason: { code: effect, args } };
}

function quote(source: string): string {
  const clipped = source.length > QUOTE_LENGTH ? `${source.slice(0, QUOTE_LENGTH)}…` : source;
  return readable(clipped).replaceAll('\n', ' ').toWellFormed();
}
