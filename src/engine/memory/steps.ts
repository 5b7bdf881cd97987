// What a turn has tried, and where, as its log tells it.
import { isAbsolute, relative } from 'node:path';
import type { Event, EventOf, ToolCall } from '../conversation/events.ts';
import type { MemoryScope } from '../conversation/memories.ts';
import { holdsAddress } from '../safety/addresses.ts';
import { COMMAND_TOOLS, FILE_TOOLS, lastTurn, workingCalls } from './last-turn.ts';

export interface Step {
  scope: MemoryScope;
  /** As a list of steps shows it. */
  text: string;
  /** What is the same whenever this step is taken, such as `systemctl restart nginx`. */
  marks: string[];
  outcome: 'worked' | 'failed' | 'rejected';
  /** It changes nothing, so its failure may just be an answer, as when grep finds nothing. */
  looks: boolean;
  command?: { line: string; output: string };
}

const MAX_COMMAND = 200;
const WRAPPERS = /^(?:(?:sudo(?: -[nEH]| -u \S+)*|env|time|timeout \w+|\w+=\S*) +)+/;
/** Finding one's way about is part of every task, and the approach of none. */
const IDLE = /^(?:cd|ls|pwd|echo|which|command|whoami|date|sleep|true)\b/;
/** Their words are paths or patterns, which differ from one time to the next. */
const NO_SUBCOMMAND = /^(?:cat|grep|rg|find|head|tail|du|wc|sed|awk|rm|cp|mv|mkdir|touch)$/;

const CHECKS =
  /\b(?:\w*test\w*|jest|build|lint|\w+lint|tsc|check|typecheck|git (?:status|diff|log))\b/;

/** Whether a step with this mark could be part of any task. */
export function isEveryday(mark: string): boolean {
  const [first = ''] = mark.split(' ');
  const changesFile = [...FILE_TOOLS.values()].includes(first);
  return changesFile || NO_SUBCOMMAND.test(first) || CHECKS.test(mark);
}

/** The first program of each pipeline, with its arguments. Good enough to label, never to rate. */
export function partsOf(line: string): string[] {
  return line
    .replace(/"[^"]*"|'[^']*'/g, '…')
    .split(/&&|\|\||;/)
    .map((part) => part.split('|')[0]!.trim().replace(WRAPPERS, ''))
    .filter((part) => part && !IDLE.test(part));
}

function markOf(part: string): string {
  const [path = '', ...rest] = part.split(/\s+/);
  const program = path.replace(/.*\//, '');
  const words = NO_SUBCOMMAND.test(program)
    ? []
    : rest.filter((word) => /^[a-z][\w:./-]*$/.test(word));
  return [program, ...words.slice(0, 2)].join(' ');
}

type Description = Pick<Step, 'text' | 'marks'> & { line?: string };

/** A script is too long to be a note, and a comment could say anything. */
function describeCommand(command: string): Description {
  const line = command.replace(/("[^"]*"|'[^']*')|(?:^|\s)#.*/g, '$1').trim();
  if (line.length > MAX_COMMAND || line.includes('\n')) return { text: '', marks: [] };
  return { line, text: `\`${line}\``, marks: partsOf(line).map(markOf) };
}

function describe(
  { name }: ToolCall,
  { target, hosts }: EventOf<'rated'>,
  folder = '',
): Description {
  if (COMMAND_TOOLS.includes(name)) return describeCommand(target);
  const paths = target
    .split(' → ')
    .map((path) => (!hosts && folder && isAbsolute(path) ? relative(folder, path) : path));
  const verb = FILE_TOOLS.get(name);
  const text = verb ? `${verb} ${paths.join(' ')}` : name;
  return { text, marks: [text] };
}

/** Undefined where nothing can be told, as for a host that was not reached. */
function outcomeOf(
  own: Event[],
  host?: string,
): { outcome: Step['outcome']; output: string } | undefined {
  const result = own.findLast((event) => event.type === 'result');
  const reports = own.filter((event) => event.type === 'host');
  const report = reports.findLast((each) => each.host === host);
  if (report?.state === 'succeeded' || report?.state === 'failed') {
    const { output = '' } = reports.findLast((each) => each.host === report.sameAs) ?? report;
    return { outcome: report.state === 'succeeded' ? 'worked' : 'failed', output };
  }
  const answer = own.findLast((event) => event.type === 'answer');
  if (result?.cut === 'rejected' && !answer?.unattended) return { outcome: 'rejected', output: '' };
  if (!result || result.cut || reports.length > 0) return undefined;
  return { outcome: result.success ? 'worked' : 'failed', output: result.message };
}

/** A window without a folder has no place for what it does on this machine. */
export function stepsOf(events: readonly Event[], folder: string | undefined): Step[] {
  const ofCalls = lastTurn(events).filter((event) => 'call' in event);
  const byCall = Map.groupBy(ofCalls, ({ call }) => call);
  return workingCalls(events).flatMap((call) => {
    const own = byCall.get(call.id) ?? [];
    const ratings = own.filter((event) => event.type === 'rated');
    const rated = ratings.at(-1);
    if (!rated) return [];
    const { line, ...description } = describe(call, rated, folder);
    if (description.marks.length === 0) return [];
    const looks = rated.rating.level === 'safe';
    // Nobody was asked, and it contacts nothing. So its address is mere text, which a file may have planted.
    if (looks && holdsAddress(description.text)) return [];
    const hosts = new Set(ratings.flatMap((each) => each.hosts ?? []));
    const scopes: MemoryScope[] = [...hosts].map((host) => ({ kind: 'host', host }));
    if (scopes.length === 0 && folder) scopes.push({ kind: 'workspace', folder });
    return scopes.flatMap((scope): Step[] => {
      const ended = outcomeOf(own, scope.kind === 'host' ? scope.host : undefined);
      if (!ended) return [];
      const command = line === undefined ? undefined : { line, output: ended.output };
      return [{ ...description, scope, outcome: ended.outcome, looks, command }];
    });
  });
}
