// The one line that stands for a call.
import { DELEGATE } from '../../engine/conversation/nested.ts';
import type { CallRow, Row } from '../../engine/conversation/transcript.ts';
import { type JsonPath, labelOf } from '../../engine/conversation/user-message.ts';
import { visible } from '../../engine/conversation/visible.ts';
import { isObject } from '../../engine/is-object.ts';
import { clip } from '../text/format.ts';
import { t } from '../text/language.ts';

type Fields = Record<string, unknown>;

interface Wording {
  verb: () => string;
  /** The arguments that say what it acts on. */
  subject: string[];
  /** What stands between them, if not a space. */
  joint?: string;
  /** What it acts on if none of them is given. */
  otherwise?: string;
}

const TOOLS = new Map<string, Wording>([
  ['read_file', { verb: () => t('Read'), subject: ['path'] }],
  ['list_files', { verb: () => t('List'), subject: ['path', 'glob'], otherwise: '.' }],
  ['search_files', { verb: () => t('Search'), subject: ['pattern'] }],
  ['edit_file', { verb: () => t('Edit'), subject: ['path'] }],
  ['write_file', { verb: () => t('Write'), subject: ['path'] }],
  ['move_file', { verb: () => t('Move'), subject: ['path', 'to'], joint: ' → ' }],
  ['delete_file', { verb: () => t('Delete'), subject: ['path'] }],
  ['run_command', { verb: () => t('Run'), subject: ['command'] }],
  ['read_background', { verb: () => t('Read output'), subject: ['id'] }],
  ['stop_background', { verb: () => t('Stop'), subject: ['id'] }],
  ['ssh_execute', { verb: () => 'SSH', subject: ['command'] }],
  ['analyze_output', { verb: () => t('Analyze'), subject: ['handle'] }],
  ['fetch_url', { verb: () => t('Fetch'), subject: ['url'] }],
  [DELEGATE, { verb: () => t('Delegate'), subject: ['task'] }],
  ['ask_user', { verb: () => t('Question'), subject: [] }],
  ['update_plan', { verb: () => t('Checklist'), subject: [] }],
  ['agent_tool', { verb: () => t('Tool'), subject: ['title'] }],
  ['find_tools', { verb: () => t('Find tools'), subject: ['query'] }],
  ['load_skill', { verb: () => t('Skill'), subject: ['skillIds', 'referencePath'], joint: ' › ' }],
  ['get_diagnostics', { verb: () => t('Problems'), subject: ['path'] }],
  ['find_definition', { verb: () => t('Definition'), subject: ['symbol'] }],
  ['find_references', { verb: () => t('References'), subject: ['symbol'] }],
  ['find_symbols', { verb: () => t('Symbols'), subject: ['query', 'path'] }],
]);

export interface Summary {
  verb: string;
  subject: string;
  /** Its end tells most. */
  isPath: boolean;
  /** Of a remote file. */
  host?: string;
}

const isText = (value: unknown): value is string => typeof value === 'string';

function subjectOf(fields: Fields, tool: Wording | undefined): string {
  if (!tool) return Object.values(fields).find(isText) ?? '';
  const parts = tool.subject.map((name) => [fields[name]].flat().filter(isText).join(', '));
  return parts.filter(Boolean).join(tool.joint ?? ' ') || (tool.otherwise ?? '');
}

/** Any other tool goes by its name and its first text argument. */
export function summarise(name: string, args: unknown): Summary {
  const tool = TOOLS.get(name);
  const fields = isObject(args) ? args : {};
  const isPath = tool?.subject[0] === 'path';
  const host = isPath && fields.host;
  return {
    verb: tool?.verb() ?? visible(name),
    subject: visible(clip(subjectOf(fields, tool), 200)),
    isPath,
    host: host && isText(host) ? visible(host) : undefined,
  };
}

/** The method and the URL of a call to an API, with which its target starts. */
export function requestOf({ call, rated }: CallRow): [method: string, url: string] | undefined {
  const found = !TOOLS.has(call.name) && /^([A-Z]+) (\S+) \{/.exec(rated?.target ?? '');
  return found ? [found[1] as string, found[2] as string] : undefined;
}

/** The arguments as a person wants to see them. */
export function argumentsOf(row: CallRow, given: unknown): unknown {
  if (!isObject(given)) return given;
  if (row.own === 'json') return { path: given.path, node: labelOf(given.node as JsonPath) };
  const command = changedCommand(row, given);
  return command === undefined ? given : { ...given, command, proposed: given.command };
}

/** `args` are from `argumentsOf`. */
export function summaryOf(row: CallRow, args: unknown): Summary {
  const summary = summarise(row.call.name, args);
  const [method, url = ''] = requestOf(row) ?? [];
  if (method) return { verb: method, subject: visible(clip(url, 500)), isPath: true };
  if (row.own === 'json' && isObject(args)) {
    return { ...summary, verb: t('Replace'), subject: visible(`${args.path} ${args.node}`) };
  }
  const isTrialForm = row.own === 'hand' && row.call.name === 'ask_user';
  return isTrialForm ? { ...summary, verb: t('Arguments') } : summary;
}

/** The checklist stands for it, unless it needs the user or has failed. */
export function isChecklistUpdate({ call, state, own }: CallRow): boolean {
  if (call.name !== 'update_plan' || own === 'hand' || state.phase === 'waiting') return false;
  return state.phase !== 'ended' || state.result.success;
}

export function isUnchecked({ unchecked, rated }: CallRow): boolean {
  return unchecked === true && !rated;
}

export function waitsForForm(row: Row): boolean {
  if (row.kind !== 'call' || row.state.phase !== 'waiting') return false;
  return row.state.approval.proposal.kind === 'form';
}

export function isRefusedInPlanMode({ rated }: CallRow): boolean {
  return rated?.decision === 'refuse' && rated.rating.reason.code === 'plan-mode';
}

/** Safety had nothing against it: the model is to read the file's rules, and send it again. */
export function isHeldForRules({ rated, state }: CallRow): boolean {
  if (state.phase !== 'ended' || state.result.cut !== 'refused') return false;
  return rated !== undefined && rated.decision !== 'refuse';
}

/** The server that the tool belongs to. */
export function sourceOf({ rated }: CallRow): string | undefined {
  const source = rated?.rating.reason.args?.source;
  return typeof source === 'string' ? visible(source) : undefined;
}

/** The user's version of the call's command, if they changed it. */
export function changedCommand({ call, rated }: CallRow, args: unknown): string | undefined {
  const proposed = TOOLS.get(call.name)?.subject[0] === 'command' && isObject(args) && args.command;
  return typeof proposed === 'string' && rated?.target !== proposed ? rated?.target : undefined;
}
