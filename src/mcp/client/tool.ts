// A server's tool as one of Belay's.
import type { JsonSchema, Rating } from '../../engine/conversation/events.ts';
import { patternMatches } from '../../engine/safety/patterns.ts';
import { choosesAddress, readsAnywhere } from '../../engine/safety/reach/reach.ts';
import { failed, type Outcome } from '../../engine/tools/outcome.ts';
import { parametersOf } from '../../engine/tools/schema/parameters.ts';
import { repairSchema } from '../../engine/tools/schema/repair.ts';
import type { Run, Tool } from '../../engine/tools/tool.ts';
import { resultOf } from './content.ts';
import type { ListedTool } from './listing.ts';
import { type Server, signInAdvice } from './server.ts';

const MAX_DESCRIPTION_CHARACTERS = 4000;

/** Of the user's patterns, the tool's own name counts first, and then the longest that fits. */
function ratingOf({ name: source, config }: Server, tool: ListedTool): Rating {
  const args = { source };
  const rank = (pattern: string): number => (pattern === tool.name ? Infinity : pattern.length);
  const [chosen] = Object.entries(config.entry.risk ?? {})
    .filter(([pattern]) => patternMatches(pattern, tool.name))
    .sort(([one], [other]) => rank(other) - rank(one));
  if (chosen) return { level: chosen[1], reason: { code: 'tool-rated', args } };
  // Only a server that the user has configured or trusted ever runs.
  if (tool.annotations?.readOnlyHint) {
    return { level: 'safe', reason: { code: 'tool-reads', args } };
  }
  return { level: 'medium', reason: { code: 'tool-may-change', args } };
}

/** A tool that only reads still sends its arguments on, unless its server says that it does not. */
function mayReachOut(tool: ListedTool, schema: JsonSchema, args: JsonSchema): boolean {
  if (Object.keys(args).length === 0) return false;
  const { name, description = '', annotations } = tool;
  // MCP takes a missing hint for true, by which each look-up of a row or a file would ask.
  return annotations?.openWorldHint ?? choosesAddress({ name, description }, schema, args);
}

async function call(
  server: Server,
  tool: ListedTool,
  args: JsonSchema,
  run: Run,
): Promise<Outcome> {
  const connection = await server.connection(run.signal);
  try {
    return resultOf(await connection.call(server.name, tool, args, run));
  } catch (error) {
    const { callFault, needsSignIn } = await import('./faults.ts');
    const fault = callFault(server.name, error);
    if (!server.account || !needsSignIn(error)) return failed(fault);
    server.askForSignIn();
    return failed(`${fault} Tell the user: ${signInAdvice(server.name)}`);
  }
}

export function toolOf(server: Server, tool: ListedTool, name: string): Tool<JsonSchema> {
  const inputSchema = repairSchema(tool.inputSchema);
  // Its own name may be what the user calls it, and all that says what it does.
  const ownName = name.endsWith(tool.name) ? '' : `(${tool.name}) `;
  const description = `${ownName}${tool.description ?? ''}`.slice(0, MAX_DESCRIPTION_CHARACTERS);
  const rating = ratingOf(server, tool);
  const isHinted = rating.reason.code === 'tool-reads';
  let parameters: Tool<JsonSchema>['parameters'] | undefined;
  return {
    name,
    description: description.trim().toWellFormed(),
    source: server.name,
    category: 'mcp',
    risk: rating.level,
    inputSchema,
    // Most tools are never called.
    get parameters() {
      return (parameters ??= parametersOf(inputSchema));
    },
    prepare: async (args) => ({
      rating:
        isHinted && mayReachOut(tool, inputSchema, args) ? readsAnywhere(server.name) : rating,
      proposal: {
        kind: 'call',
        source: server.name,
        tool: tool.name,
        arguments: JSON.stringify(args),
      },
      run: (run) => call(server, tool, args, run),
    }),
  };
}
