// Which tools a request declares. The others are named in a line, and cost next to nothing.
import type { ToolDeclaration } from '../conversation/events.ts';
import { declare, signatureOf } from './arguments.ts';
import { callTool, findTools } from './further-tools.ts';
import type { Tool } from './tool.ts';

/** For the tools of all outside sources together: about 2,000 tokens. */
const BUDGET_BYTES = 8_000;
const MAX_TOPIC_CHARACTERS = 300;
/** For the lines that name the sources beyond that budget. */
const MAX_LISTED_CHARACTERS = 3000;
/** In a smaller context, both are less in proportion. */
export const ROOMY_WINDOW = 32_000;

export function declarationsOf(tools: Tool[], window = ROOMY_WINDOW): ToolDeclaration[] {
  const share = Math.min(1, window / ROOMY_WINDOW);
  const own = tools.filter(({ source }) => source === undefined);
  const sources = Map.groupBy(
    tools.filter((tool) => !own.includes(tool)),
    ({ source }) => source,
  );
  const { fitting, beyond } = withinBudget([...sources.values()], BUDGET_BYTES * share);
  const listed = new Map<Tool, string[]>([
    [callTool, own.filter(({ undeclared }) => undeclared).map(lineFor)],
    [findTools, describeSources(beyond, MAX_LISTED_CHARACTERS * share)],
  ]);
  const declared = own
    .filter(({ undeclared }) => !undeclared)
    .map((tool) => {
      const description = [tool.description, ...(listed.get(tool) ?? [])].join('\n');
      return { ...declare(tool), description };
    });
  return [...declared, ...fitting];
}

function lineFor(tool: Tool): string {
  return [signatureOf(tool), tool.hint].filter(Boolean).join(': ');
}

/** Infinity once it is past the budget, so that the schemas of a large source are never built. */
function sizeOf(tools: Tool[]): number {
  let size = 0;
  for (const tool of tools) {
    size += Buffer.byteLength(JSON.stringify(declare(tool)));
    if (size > BUDGET_BYTES) return Infinity;
  }
  return size;
}

/** A source is declared whole or not at all, so that no model takes a part for the whole. */
function withinBudget(
  sources: Tool[][],
  bytes: number,
): { fitting: ToolDeclaration[]; beyond: Tool[][] } {
  const sized = sources.map((tools) => ({ tools, size: sizeOf(tools) }));
  const fitting: ToolDeclaration[] = [];
  const beyond: Tool[][] = [];
  let room = bytes;
  for (const { tools, size } of sized.sort((a, b) => a.size - b.size || 0)) {
    room -= size;
    if (room >= 0) fitting.push(...tools.map(declare));
    else beyond.push(tools);
  }
  return { fitting, beyond };
}

/** The largest first. A source of one tool, such as a script, is known by that tool's name. */
function describeSources(sources: Tool[][], characters: number): string[] {
  let room = characters;
  const lines = sources
    .toSorted((a, b) => b.length - a.length)
    .map((tools) => (tools.length === 1 ? (tools[0] as Tool).name : describeSource(tools)))
    .filter((line) => (room -= line.length + 1) >= 0);
  const more = sources.length - lines.length;
  return more > 0 ? [...lines, `And ${more} more sources.`] : lines;
}

/** Such as `tracker: 200 tools for record, list, issue`, from the commonest words of the names. */
export function describeSource(tools: Tool[]): string {
  const words = tools.flatMap(({ name }) => name.split(/[_-]+|(?<=[a-z])(?=[A-Z])/));
  const topics = [...Map.groupBy(words, (word) => word.toLowerCase())]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([word]) => `${word} `)
    .join('');
  const shown = topics.slice(0, topics.lastIndexOf(' ', MAX_TOPIC_CHARACTERS));
  return `${tools[0]?.source}: ${tools.length} tools for ${shown}`;
}
