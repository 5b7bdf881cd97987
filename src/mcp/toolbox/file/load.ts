import type { ZodType, core } from 'zod';
import { configMistake } from '../../../engine/config/jsonc-file.ts';
import { errorText } from '../../../engine/conversation/messages.ts';
import { type Arguments, argumentsSchema } from '../parameters.ts';
import { KINDS } from '../sources/kinds.ts';
import { checkSourceCredentials } from './credentials.ts';
import { Mistake, type Path } from './mistake.ts';
import { outlineSchema, type Source, type Tool, TOOL_SCHEMAS } from './schema.ts';
import { readYamlFile } from './yaml-file.ts';

const MOST_REPORTED = 10;

export interface LoadedTool {
  name: string;
  tool: Tool;
  source: Source;
  input: ZodType<Arguments>;
}

export interface ToolboxFile {
  description?: string;
  tools: LoadedTool[];
}

function mistakesIn(issue: core.$ZodIssue): Mistake[] {
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => new Mistake([...issue.path, key], 'There is no such setting'));
  }
  const { message } = (issue.code === 'invalid_key' && issue.issues[0]) || issue;
  return [new Mistake(issue.path, message)];
}

function parse<T>(schema: ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value, {
    error: ({ input }) => (input === undefined ? 'This is missing' : undefined),
  });
  if (error) throw new AggregateError(error.issues.flatMap(mistakesIn));
  return data;
}

/** Runs `check` on the part of the file at `path`, and adds what it throws to `mistakes`. */
function attempt<T>(mistakes: Mistake[], path: Path, check: () => T): T | undefined {
  try {
    return check();
  } catch (error) {
    for (const each of error instanceof AggregateError ? error.errors : [error]) {
      if (!(each instanceof Mistake)) throw each;
      mistakes.push(new Mistake([...path, ...each.path], each.message, each.near));
    }
    return undefined;
  }
}

function loadTool(name: string, written: unknown, source: Source | undefined): LoadedTool {
  if (!source) throw new Mistake(['source'], 'There is no source of that name under "sources"');
  const tool = parse<Tool>(TOOL_SCHEMAS[source.type], written);
  if (tool.paged && tool.writes) throw new Mistake(['paged'], 'A tool that writes has no pages');
  const input = argumentsSchema(tool);

  const supplied = tool.paged ? ['page', 'size', 'offset'] : [];
  const used = new Set(supplied);
  for (const { name: each, path } of KINDS[source.type].check(tool, source)) {
    if (!Object.hasOwn(tool.parameters, each) && !supplied.includes(each)) {
      throw new Mistake(path, `:${each} is not under "parameters"`, `:${each}`);
    }
    used.add(each);
  }
  const unused = Object.keys(tool.parameters).find((each) => !used.has(each));
  if (unused) {
    const advice = `Write :${unused} as a value of its own, not inside other text`;
    throw new Mistake(['parameters', unused], `This is never used. ${advice}`);
  }
  return { name, tool, source, input };
}

function load(value: unknown, mistakes: Mistake[]): ToolboxFile {
  const outline = attempt(mistakes, [], () => parse(outlineSchema, value));
  const sources = new Map(Object.entries(outline?.sources ?? {}));
  for (const [name, source] of sources) {
    attempt(mistakes, ['sources', name], () => checkSourceCredentials(source));
    attempt(mistakes, ['sources', name], () => KINDS[source.type].checkSource?.(source));
  }
  const tools = Object.entries(outline?.tools ?? {}).flatMap(([name, tool]) => {
    const loadIt = (): LoadedTool => loadTool(name, tool, sources.get(tool.source));
    return attempt(mistakes, ['tools', name], loadIt) ?? [];
  });
  return { description: outline?.description, tools };
}

/** Reads and checks a toolbox file. It connects to nothing, and needs no variable. */
export function loadToolbox(path: string): ToolboxFile {
  try {
    const { value, lineOf } = readYamlFile(path);
    const mistakes: Mistake[] = [];
    const file = load(value, mistakes);
    if (mistakes.length === 0) return file;
    const lines = mistakes
      .slice(0, MOST_REPORTED)
      .map((each) => `line ${lineOf(each)}: ${each.path.join('.') || 'file'}: ${each.message}`);
    throw new Error(lines.join('\n'));
  } catch (error) {
    throw configMistake(path, errorText(error));
  }
}
