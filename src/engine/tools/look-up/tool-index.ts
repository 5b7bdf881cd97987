// Ranks tools for a request. An API has many tools for each thing, which differ only in their verb,
// so the text ranking finds the thing, and the verb then chooses among its tools.
import type { JsonSchema } from '../../conversation/events.ts';
import { isObject } from '../../is-object.ts';
import { conceptsOf } from '../../ranking/query.ts';
import { Ranking } from '../../ranking/ranking.ts';
import { declare } from '../arguments.ts';
import { propertiesOf } from '../schema/repair.ts';
import type { Tool } from '../tool.ts';
import { type Intent, intentOfName, partsOf, type Vocabulary, wordingOf } from './wording.ts';

const WEIGHTS = { name: 4, summary: 2, category: 1, details: 1, fields: 0.5 };
const CANDIDATES = 200;
/** What the request's own words count, beside its subject in the tools' words. */
const LITERAL = 0.3;
/** What is left to a tool of whose name the request has no word. */
const UNCOVERED = 0.5;
/** What comes before one of these is asked for, and the rest only says more about it. */
const CLAUSE = /\s(?:for|that|so|when|by|because|since|which)\s|[,，;；]/i;
const MAIN_CLAUSE = 0.5;
const NEAR_INTENT = 0.8;
const OTHER_INTENT = 0.45;
const NEIGHBOURS: Intent[][] = [
  ['list', 'read'],
  ['create', 'update', 'run'],
  ['delete', 'stop'],
  ['update', 'stop'],
];
const METHODS: Record<string, Intent> = {
  GET: 'read',
  HEAD: 'read',
  POST: 'run',
  PUT: 'update',
  PATCH: 'update',
  DELETE: 'delete',
};
const LINKS = ['of', 'by', 'id', 'for', 'to', 'as', 'with', 'get', 'post'];

interface Facts {
  intent?: Intent;
  /** The words of its name that say what it is about. */
  nouns: string[];
}

/** The names and the options of the arguments, and of what those hold. */
function fieldsOf(schema: JsonSchema, levels = 3): string[] {
  const { enum: options, items } = schema;
  if (isObject(items)) return fieldsOf(items, levels);
  if (Array.isArray(options)) return options.slice(0, 20).map(String);
  const properties = Object.entries(levels > 0 ? propertiesOf(schema) : {});
  return properties.flatMap(([name, each]) => [name, ...fieldsOf(each, levels - 1)]);
}

function factsOf({ name, description }: Tool): Facts {
  const method = METHODS[/\b([A-Z]+) \//.exec(description)?.[1] ?? ''];
  const { intent = method, verb } = intentOfName(name) ?? {};
  return { intent, nouns: partsOf(name).filter((part) => part !== verb && !LINKS.includes(part)) };
}

function agreement(wanted: Intent | undefined, offered: Intent | undefined): number {
  if (!wanted || wanted === offered) return 1;
  const isNear =
    !offered || NEIGHBOURS.some((group) => group.includes(wanted) && group.includes(offered));
  return isNear ? NEAR_INTENT : OTHER_INTENT;
}

export class ToolIndex {
  readonly tools: Tool[];
  readonly #ranking = new Ranking<Tool, keyof typeof WEIGHTS>(WEIGHTS);
  readonly #facts = new Map<Tool, Facts>();
  readonly #vocabulary: Vocabulary = { named: new Set(), used: new Set() };

  constructor(tools: Tool[]) {
    this.tools = tools;
    for (const tool of tools) this.#add(tool);
  }

  /** Best first. */
  search(query: string): Tool[] {
    const { intent, subject } = wordingOf(query, this.#vocabulary);
    const main = wordingOf(query.split(CLAUSE)[0] ?? '', this.#vocabulary).subject;
    const scores = new Map<Tool, number>();
    const award = (tool: Tool, score: number): unknown =>
      scores.set(tool, (scores.get(tool) ?? 0) + score);
    const readings = [
      [subject, 1],
      [main, MAIN_CLAUSE],
      [query, LITERAL],
    ] as const;
    for (const [text, weight] of readings) {
      for (const { key, score } of this.#ranking.search(text, CANDIDATES)) {
        award(key, weight * score);
      }
    }

    const concepts = conceptsOf(`${subject} ${query}`);
    const asked = new Set(concepts.flatMap(({ term, synonyms }) => [term, ...synonyms]));
    const totals = [...scores].map(([tool, score]) => {
      const { intent: offered, nouns } = this.#facts.get(tool)!;
      const covered =
        nouns.length > 0 ? nouns.filter((noun) => asked.has(noun)).length / nouns.length : 1;
      const fit = score * (UNCOVERED + (1 - UNCOVERED) * covered);
      return { tool, total: fit * agreement(intent, offered) };
    });
    return totals.sort((a, b) => b.total - a.total).map(({ tool }) => tool);
  }

  #add(tool: Tool): void {
    const { name, description, source = '', category = '', keywords = '' } = tool;
    // The variables in a path say what an operation belongs to, and not what it does.
    const [summary = '', ...details] = description.replace(/\/\{[^{}/]*\}/g, '').split('\n');
    const fields = new Set([...fieldsOf(declare(tool).inputSchema), ...keywords.split(' ')]);
    this.#ranking.set(tool, {
      name,
      summary,
      category: `${source} ${category}`,
      details: details.join(' '),
      fields: [...fields].join(' '),
    });
    this.#facts.set(tool, factsOf(tool));
    for (const part of partsOf(name)) this.#vocabulary.named.add(part);
    for (const part of partsOf(`${name} ${summary}`)) this.#vocabulary.used.add(part);
  }
}
