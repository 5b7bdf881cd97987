// A program's tools, as the pipeline takes them.
import type { JsonSchema, Rating } from '../engine/conversation/events.ts';
import { mistakesIn, withDefaults } from '../engine/sources/scripts/child/arguments.ts';
import { builtInTools, RESERVED_NAMES } from '../engine/tools/built-in.ts';
import { parametersOf } from '../engine/tools/schema/parameters.ts';
import { repairSchema } from '../engine/tools/schema/repair.ts';
import type { Tool } from '../engine/tools/tool.ts';
import type * as api from './api.ts';
import { badOption } from './error.ts';

const NAME = /^[A-Za-z_][\w-]{0,63}$/;
const RISKS = ['safe', 'medium', 'high', 'critical'];
const SOURCE = 'this program';
const MAX_ISSUES = 10;

function schemaOf({ name, parameters = { type: 'object' } }: api.Tool<unknown>): JsonSchema {
  const standard = parameters['~standard'];
  if (standard && !standard.jsonSchema) {
    throw badOption(`The parameters of ${name} give no JSON schema. Use zod 4.2 or later.`);
  }
  const schema = (standard?.jsonSchema.input({ target: 'draft-2020-12' }) ??
    parameters) as JsonSchema;
  if (schema.type === 'object') return repairSchema(schema);
  throw badOption(`The parameters of ${name} must be the schema of an object.`);
}

function issueText({ path = [], message }: api.Issue): string {
  const keys = path.map((step) => String(typeof step === 'object' ? step.key : step));
  return `${keys.join('.')}: ${message}.`;
}

function badArguments(mistakes: string): Error {
  return new Error(`Bad arguments: ${mistakes}`);
}

/** What `run` is given. Throws advice for the model. */
async function checked(
  { parameters }: api.Tool<unknown>,
  schema: JsonSchema,
  args: JsonSchema,
): Promise<unknown> {
  const standard = parameters?.['~standard'];
  if (standard) {
    const result = await standard.validate(args);
    if (!result.issues) return result.value;
    throw badArguments(result.issues.slice(0, MAX_ISSUES).map(issueText).join(' '));
  }
  const mistakes = mistakesIn(args, schema);
  if (mistakes) throw badArguments(mistakes);
  return withDefaults(args, schema);
}

function messageOf(returned: unknown): string {
  const plain = (_: string, value: unknown): unknown =>
    typeof value === 'bigint' ? String(value) : value;
  return (typeof returned === 'string' ? returned : JSON.stringify(returned, plain)) || 'Done.';
}

function flawOf({ name, description, risk, run }: api.Tool<unknown>): string | undefined {
  if (!NAME.test(name ?? '')) return 'needs a name of up to 64 letters, digits, _ and -';
  // Rules and ratings know these tools by their names.
  if (RESERVED_NAMES.includes(name)) return "has the name of one of Belay's own";
  if (typeof description !== 'string') return 'needs a "description"';
  if (typeof run !== 'function') return 'needs a function "run"';
  if (risk !== undefined && !RISKS.includes(risk)) return `needs a risk of ${RISKS.join(', ')}`;
  return undefined;
}

function ownTool(tool: api.Tool<unknown>): Tool<JsonSchema> {
  const { name, description, risk = 'medium' } = tool;
  const flaw = flawOf(tool);
  if (flaw) throw badOption(`The tool "${name}" ${flaw}.`);
  const inputSchema = schemaOf(tool);
  const code = tool.risk ? 'program-rated' : 'program-runs';
  const rating: Rating = { level: risk, reason: { code, args: { tool: name } } };
  return {
    name,
    description,
    risk,
    inputSchema,
    parameters: parametersOf(inputSchema),
    async prepare(args, { conversation }) {
      const value = await checked(tool, inputSchema, args);
      const shown = JSON.stringify(withDefaults(args, inputSchema));
      return {
        rating,
        proposal: { kind: 'call', source: SOURCE, tool: name, arguments: shown },
        async run({ signal }) {
          const returned = await tool.run(value, { signal, conversation });
          return { success: true, message: messageOf(returned) };
        },
      };
    },
  };
}

/** Declared, since `call_tool` may not be among those that are named. */
function builtInTool(name: string): Tool {
  const tool = builtInTools.find((each) => each.name === name);
  if (tool) return { ...tool, undeclared: undefined };
  const names = builtInTools.map((each) => each.name).join(', ');
  throw badOption(`There is no built-in tool "${name}". There are: ${names}.`);
}

export function toolsOf({ tools = [], builtInTools: wanted = true }: api.BelayOptions): Tool[] {
  const builtIn = wanted === true ? builtInTools : (wanted || []).map(builtInTool);
  const all = [...builtIn, ...tools.map(ownTool)];
  const twice = all.find(({ name }, index) => all.findIndex((each) => each.name === name) < index);
  if (twice) throw badOption(`Two tools are named "${twice.name}".`);
  return all;
}
