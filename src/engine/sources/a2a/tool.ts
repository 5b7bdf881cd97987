// The tool by which the model hands work to one remote agent.
import { hash } from 'node:crypto';
import type { AgentCard } from '@a2a-js/sdk';
import * as z from 'zod';
import type { RemoteAgentEntry } from '../../config/a2a.ts';
import type { Rating } from '../../conversation/events.ts';
import type { Form } from '../../conversation/forms.ts';
import { anySignal } from '../../signals.ts';
import { type Action, defineTool, type Tool } from '../../tools/tool.ts';
import type { Connection } from './connect.ts';
import { deliver } from './exchange.ts';
import { isOver, textOf, waits } from './report.ts';

const DEFAULT_SECONDS = 600;
const LOOK_UP_MS = 15_000;
const MAX_ABOUT = 1500;
const MAX_MESSAGE = 200_000;
const MAX_QUESTION = 200_000;
/** What a field shows without scrolling, in a narrow panel. */
const FITS_FIELD = /^[ -~]{1,24}$/;

const id = z.string().max(200).optional();
const parameters = z.strictObject({
  message: z.string().trim().min(1).max(MAX_MESSAGE),
  task: id.describe('From an earlier result, to answer or follow up'),
  context: id.describe('The same, if the result names a context'),
});
type Args = z.output<typeof parameters>;

interface Remote extends Connection {
  entry: RemoteAgentEntry;
}

function toolName(name: string): string {
  if (/^[\w-]{1,60}$/.test(name)) return `ask_${name}`;
  const stem = name.replace(/[^\w-]+/g, '_').slice(0, 50);
  return `ask_${stem}_${hash('sha256', name).slice(0, 8)}`.replace(/_+/g, '_');
}

function aboutOf({ description, skills }: AgentCard): string {
  const all = [description, ...skills.map((skill) => `${skill.name}: ${skill.description}`)];
  const about = all.join(' ').replace(/\s+/g, ' ').slice(0, MAX_ABOUT).toWellFormed();
  return `It says of itself: ${JSON.stringify(about)}`;
}

function ratingOf({ entry, url }: Remote): Rating {
  const args = { source: entry.name, host: url.host };
  return { level: 'medium', reason: { code: 'agent-acts', args } };
}

function begin(remote: Remote, text: string): Action {
  const { name, timeout = DEFAULT_SECONDS } = remote.entry;
  const { origin, pathname } = remote.url;
  return {
    rating: ratingOf(remote),
    proposal: {
      kind: 'call',
      source: name,
      tool: toolName(name),
      arguments: JSON.stringify({ message: text }),
      request: origin + pathname,
    },
    run: (run) => deliver(remote, { text }, timeout, run),
  };
}

function formOf({ entry, url }: Remote, question: string, draft: string): Form {
  const description = FITS_FIELD.test(draft) ? undefined : draft;
  const message = { type: 'string', title: `→ ${url.host}`, default: draft, description };
  const schema = { type: 'object', properties: { message }, required: ['message'] };
  return { source: entry.name, message: question || '—', schema };
}

/**
 * A2A does not tell an approval from any other question, and an agent may take whatever comes next
 * in a context as its answer. So each further message is a form, which no mode or rule can submit.
 * The question in it comes from the agent, and not by way of the model.
 */
async function goOn(remote: Remote, args: Args, stop: AbortSignal): Promise<Action> {
  const { timeout = DEFAULT_SECONDS } = remote.entry;
  const signal = anySignal([stop, AbortSignal.timeout(LOOK_UP_MS)]);
  const earlier = args.task
    ? await remote.client.getTask({ id: args.task, tenant: '', historyLength: 0 }, { signal })
    : undefined;
  const task = isOver(earlier?.status) ? undefined : earlier;
  const context = earlier?.contextId ?? args.context;
  const question = waits(task?.status) ? textOf(task?.status?.message) : '';
  if (question.length > MAX_QUESTION) throw new Error('Its question is too long to be shown.');
  return {
    rating: ratingOf(remote),
    proposal: { kind: 'form', ...formOf(remote, question, args.message) },
    async run(run) {
      const { message: text } = parameters.parse(JSON.parse(run.edited ?? '{}'));
      if (text !== args.message) run.output(`[The user sent this instead: ${text}]\n`);
      return deliver(remote, { text, task, context }, timeout, run);
    },
  };
}

export function agentTool(remote: Remote): Tool<Args> {
  const { name, description = aboutOf(remote.card) } = remote.entry;
  const purpose = `Hands a task to the remote agent ${name}, which sees nothing but your message.`;
  return defineTool({
    name: toolName(name),
    source: name,
    category: 'agents',
    risk: 'medium',
    description: `${purpose} ${description}`,
    parameters,
    prepare: async (args, { signal }) =>
      args.task || args.context ? goOn(remote, args, signal) : begin(remote, args.message),
  });
}
