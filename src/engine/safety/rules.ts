// Which of the user's rules a call falls under.
import picomatch from 'picomatch';
import type { RiskLevel } from '../conversation/events.ts';
import type { CommandPart } from './commands/verdict.ts';
import { isAbove } from './levels.ts';
import { matchesClosely, matchLoosely, parsePattern, type Word, wordMatches } from './patterns.ts';

export interface RatedCall {
  tool: string;
  level: RiskLevel;
  /** A command's text and parts. */
  command?: { text: string; parts: CommandPart[] };
  /** A file's paths: absolute, and relative to its workspace folder. */
  paths?: string[];
}

/** A rule about one must not be got round by the other. */
const WRITERS = ['edit_file', 'write_file'];

/** What a pattern says of this call's command or path, or undefined if it is about another tool. */
function subjectOf(pattern: string, call: RatedCall): Word[] | undefined {
  const words = parsePattern(pattern);
  const [first, ...rest] = words;
  const names = WRITERS.includes(call.tool) ? WRITERS : [call.tool];
  if (!first) return undefined;
  // `* --version` is about commands, though its first word fits any tool.
  const namesTool =
    names.some((name) => wordMatches(first, name)) && !(first.wild && rest.length > 0);
  if (namesTool) return rest.length > 0 ? rest : parsePattern('*');
  return call.command && words;
}

function matchesPath(subject: Word[], { paths = [] }: RatedCall, nocase: boolean): boolean {
  const glob = subject.map(({ text }) => text).join(' ');
  return glob === '*' || paths.some((path) => picomatch.isMatch(path, glob, { dot: true, nocase }));
}

/** For a rule that asks or denies. */
export function restricts(pattern: string, call: RatedCall): 'yes' | 'maybe' | undefined {
  const subject = subjectOf(pattern, call);
  if (!subject) return undefined;
  if (!call.command) return matchesPath(subject, call, true) ? 'yes' : undefined;
  if (['*', call.command.text.trim()].includes(subject.map(({ text }) => text).join(' ')))
    return 'yes';
  const matches = call.command.parts.map(({ words }) => words && matchLoosely(subject, words));
  return matches.find((match) => match === 'yes') ?? matches.find(Boolean);
}

/** A high risk is allowed only by a rule that spells it out, with no wildcard. */
function reaches(subject: Word[], level: RiskLevel): boolean {
  return !isAbove(level, subject.some(({ wild }) => wild) ? 'medium' : 'high');
}

function allowsPart(pattern: string, call: RatedCall, part: CommandPart): boolean {
  const subject = subjectOf(pattern, call);
  if (!subject || !reaches(subject, part.level)) return false;
  // What is allowed here is not thereby allowed in a container or on another host.
  const isWholeTool = subject.length === 1 && subject[0]?.text === '*';
  return isWholeTool || (!part.elsewhere && !!part.words && matchesClosely(subject, part.words));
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
  if (!command) {
    const rule = patterns.find((pattern) => {
      const subject = subjectOf(pattern, call);
      return subject && reaches(subject, level) && matchesPath(subject, call, false);
    });
    return rule === undefined ? undefined : [rule];
  }
  const whole = patterns.find((pattern) => pattern.trim() === command.text.trim());
  if (whole !== undefined && reaches(parsePattern(whole), level)) return [whole];

  const rules = partsToAllow(command.parts, strict).map((part) =>
    patterns.find((pattern) => allowsPart(pattern, call, part)),
  );
  const covered = rules.length > 0 && rules.every((rule) => rule !== undefined);
  return covered ? [...new Set(rules)] : undefined;
}
