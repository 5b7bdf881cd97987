// Which of the user's rules a call falls under.
import picomatch from 'picomatch';
import type { RiskLevel } from '../conversation/events.ts';
import type { CommandPart } from './commands/verdict.ts';
import { hostMatches, hostMayMatch } from './hosts.ts';
import { isAbove } from './levels.ts';
import { matchesClosely, matchLoosely, parsePattern, type Word, wordMatches } from './patterns.ts';

export interface RatedCall {
  tool: string;
  level: RiskLevel;
  /** A command's text and parts. */
  command?: { text: string; parts: CommandPart[] };
  /** A file's paths: absolute, and relative to its workspace folder. */
  paths?: string[];
  /** Absent on this machine. */
  host?: string;
}

/** A pattern, as it bears on calls of one tool. */
interface Rule {
  pattern: string;
  /** What it says of the command or the path. */
  subject: string;
  /** Those after the `@` in `ssh_execute@web-*,db-1`. */
  hosts?: string[];
}

/** A rule about one must not be got round by the other. */
const WRITERS = ['edit_file', 'write_file'];

/** Undefined if the pattern is about another tool. */
function ruleOf(pattern: string, call: RatedCall): Rule | undefined {
  const [, tool = '', hosts, rest = ''] = /^([^\s@]*)(?:@(\S+))?(.*)$/s.exec(pattern.trim()) ?? [];
  const names = WRITERS.includes(call.tool) ? WRITERS : [call.tool];
  const wild = tool.includes('*');
  // `* --version` is about commands, though its first word fits any tool.
  const startsCommand = wild && rest !== '' && !hosts;
  if (startsCommand || !names.some((name) => wordMatches({ text: tool, wild }, name))) {
    return call.command && { pattern, subject: pattern.trim() };
  }
  const anyHost = tool === 'ssh_execute' ? ['*'] : undefined;
  return { pattern, subject: rest.trim() || '*', hosts: hosts?.split(',') ?? anyHost };
}

function joined(words: Word[]): string {
  return words.map(({ text }) => text).join(' ');
}

function matchesPath(subject: string, { paths = [] }: RatedCall, nocase: boolean): boolean {
  const glob = joined(parsePattern(subject));
  return glob === '*' || paths.some((path) => picomatch.isMatch(path, glob, { dot: true, nocase }));
}

/** For a rule that asks or denies. It holds on every machine, unless it names hosts. */
export function restricts(pattern: string, call: RatedCall): 'yes' | 'maybe' | undefined {
  const { command, host } = call;
  const rule = ruleOf(pattern, call);
  if (!rule) return undefined;
  if (rule.hosts && !rule.hosts.some((each) => host && hostMayMatch(each, host))) return undefined;
  if (!command) return matchesPath(rule.subject, call, true) ? 'yes' : undefined;

  const subject = parsePattern(rule.subject);
  if (['*', command.text.trim()].includes(joined(subject))) return 'yes';
  const matches = command.parts.map(({ words }) => words && matchLoosely(subject, words));
  return matches.find((match) => match === 'yes') ?? matches.find(Boolean);
}

/** What is allowed on one machine is not thereby allowed on another. */
function allowsMachine({ hosts }: Rule, { host }: RatedCall): boolean {
  return host === undefined ? !hosts : (hosts ?? []).some((each) => hostMatches(each, host));
}

/** A high risk is allowed only by a rule that spells it out, with no wildcard. */
function reaches({ subject }: Rule, level: RiskLevel): boolean {
  return !isAbove(level, parsePattern(subject).some(({ wild }) => wild) ? 'medium' : 'high');
}

function allowsPart(rule: Rule, { level, words, elsewhere }: CommandPart): boolean {
  if (!reaches(rule, level)) return false;
  if (rule.subject === '*') return true;
  return !elsewhere && !!words && matchesClosely(parsePattern(rule.subject), words);
}

/** The parts of a command that need a rule or the user's word. */
export function partsToAllow(parts: CommandPart[], strict: boolean): CommandPart[] {
  return parts.filter(({ level, words }) => level !== 'safe' || (strict && words));
}

/** The patterns that together allow all of a call, or undefined if they fall short. */
export function allowing(
  patterns: string[],
  call: RatedCall,
  strict: boolean,
): string[] | undefined {
  const { command, level } = call;
  const rules = patterns
    .flatMap((pattern) => ruleOf(pattern, call) ?? [])
    .filter((rule) => allowsMachine(rule, call));
  const matchesWhole = ({ subject }: Rule): boolean =>
    command ? subject === command.text.trim() : matchesPath(subject, call, false);
  const whole = rules.find((rule) => reaches(rule, level) && matchesWhole(rule));
  if (whole || !command) return whole && [whole.pattern];

  const used = partsToAllow(command.parts, strict).map(
    (part) => rules.find((rule) => allowsPart(rule, part))?.pattern,
  );
  const covered = used.length > 0 && used.every((pattern) => pattern !== undefined);
  return covered ? [...new Set(used)] : undefined;
}
