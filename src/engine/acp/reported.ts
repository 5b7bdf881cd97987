// Reads a tool call as an agent reports it. ACP leaves the names of its arguments to each agent.
import type { ContentBlock, Diff, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { isObject } from '../is-object.ts';
import type { Outcome } from '../tools/outcome.ts';
import { AGENT_TOOL } from './desk.ts';
import { TOOLS_OF_KIND } from './kinds.ts';

const PATH_KEYS = ['path', 'filePath', 'filepath', 'file_path', 'absolute_path', 'paths'];
/** Each agent has one of these for a command's folder. */
const FOLDER_KEYS = ['workdir', 'working_dir', 'dir_path', 'directory'];
/** It counts last, since some agents add it for the folder of the session. */
const CWD = 'cwd';
/** These change nothing about what a command does. */
const IDLE_KEYS = ['description', 'summary', 'timeout', 'is_background'];

export interface Command {
  command: string;
  cwd?: string;
}

/** What an update leaves out, or sets to null, stays as it was. */
export function patched(call: ToolCallUpdate, update: ToolCallUpdate): ToolCallUpdate {
  const given = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
  return { ...call, ...Object.fromEntries(given) };
}

export function inputOf({ rawInput }: ToolCallUpdate): Record<string, unknown> {
  return isObject(rawInput) ? rawInput : {};
}

function textsAt(call: ToolCallUpdate, keys: string[]): string[] {
  const values = keys.flatMap((key) => inputOf(call)[key]);
  return values.filter((value): value is string => typeof value === 'string' && value !== '');
}

export function quoted(word: string): string {
  return /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** Agents give a line for the shell, or a list of words. */
export function commandOf(call: ToolCallUpdate): Command | undefined {
  const given = inputOf(call).command;
  const command = Array.isArray(given) ? given.map(String).map(quoted).join(' ') : given;
  if (typeof command !== 'string' || command === '') return undefined;
  return { command, cwd: textsAt(call, [...FOLDER_KEYS, CWD])[0] };
}

/** Whether the command and one folder are all that there is to it. */
export function isPlainCommand(call: ToolCallUpdate): boolean {
  const known = ['command', ...FOLDER_KEYS, CWD, ...IDLE_KEYS];
  const isKnown = Object.keys(inputOf(call)).every((key) => known.includes(key));
  return call.kind === 'execute' && isKnown && textsAt(call, FOLDER_KEYS).length <= 1;
}

export function urlOf(call: ToolCallUpdate): string | undefined {
  return textsAt(call, ['url'])[0];
}

export function diffsOf({ content }: ToolCallUpdate): Diff[] {
  return (content ?? []).filter((each) => each.type === 'diff');
}

export function pathsOf(call: ToolCallUpdate): string[] {
  const places = [...(call.locations ?? []), ...diffsOf(call)].map(({ path }) => path);
  return [...new Set([...places, ...textsAt(call, PATH_KEYS)])];
}

export function textOf(block: ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return block.uri;
  return block.type === 'resource' && 'text' in block.resource ? block.resource.text : '';
}

/** Not as JSON, whose escapes could keep a secret from being found. */
function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return value ? [value] : [];
  return typeof value === 'object' && value ? Object.values(value).flatMap(stringsIn) : [];
}

function outputOf({ content, rawOutput }: ToolCallUpdate): string {
  const texts = (content ?? []).map((each) =>
    each.type === 'content' ? textOf(each.content) : '',
  );
  const text = texts.filter(Boolean).join('\n');
  return text || stringsIn(rawOutput).join('\n');
}

export function outcomeOf(call: ToolCallUpdate): Outcome {
  const { status, rawOutput } = call;
  const outcome = { success: status === 'completed', message: outputOf(call) };
  // opencode calls a command completed whatever its exit code.
  const exitCode = isObject(rawOutput) && isObject(rawOutput.metadata) && rawOutput.metadata.exit;
  if (typeof exitCode !== 'number' || exitCode === 0) return outcome;
  return { ...outcome, success: false, data: { kind: 'command', exitCode } };
}

/** The call as one of Belay's, for its card and the audit trail. */
export function cardOf(call: ToolCallUpdate): { name: string; args: object; target: string } {
  const [path] = pathsOf(call);
  const [pattern] = textsAt(call, ['pattern', 'query']);
  const command = commandOf(call)?.command;
  const subjects: Record<string, Record<string, string | undefined>> = {
    execute: { command },
    search: { pattern },
    fetch: { url: urlOf(call) },
  };
  const subject = subjects[call.kind ?? ''] ?? { path };
  const [target] = Object.values(subject);
  const name = TOOLS_OF_KIND[call.kind ?? 'other']?.[0];
  if (name && target) return { name, args: { ...inputOf(call), ...subject }, target };
  const title = call.title || call.name || '';
  const input = call.rawInput === undefined ? '' : JSON.stringify(call.rawInput);
  const args = { title, input: call.rawInput };
  return { name: AGENT_TOOL, args, target: `${title} ${input}`.trim() };
}
