// Takes what an agent asks for through the pipeline, as a call like any other.
import * as z from 'zod';
import type { Journal } from '../store/journal.ts';
import { failed, interrupted, notRun, type Outcome } from '../tools/outcome.ts';
import { masked, type Pipeline, runCall } from '../tools/pipeline.ts';
import type { Action, Pause, Tool } from '../tools/tool.ts';
import { Words } from './words.ts';

export const AGENT_TOOL = 'agent_tool';

export interface Submission {
  /** One of Belay's tools, so that the user's rules for it hold, or `AGENT_TOOL`. */
  name: string;
  /** They stand in the log with their secrets masked. */
  args: object;
  prepare: Tool['prepare'];
  /** The id of its call, if the log has it already as something that the agent began by itself. */
  shownAs?: string;
}

/** With the id of its call, if it got as far as a result in the log. */
export type Settled = Outcome & { call?: string };

export function closeCalls(journal: Journal): void {
  for (const call of journal.progress.pending.values()) {
    const outcome = call.started ? interrupted(call) : notRun(call);
    journal.append({ type: 'result', call: call.id, ...outcome });
  }
}

/** Belay's model has not read what the agent has. The hash stays, so that changes are noticed. */
function unseen(outcome: Outcome | Pause): Outcome | Pause {
  if ('rest' in outcome || !outcome.saw) return outcome;
  return { ...outcome, saw: { ...outcome.saw, lines: 0, whole: false } };
}

export class Desk {
  readonly pipeline: Pipeline;
  readonly words: Words;
  count = 0;
  readonly #open = new Set<Promise<unknown>>();
  /** Settles once the last submission has started or ended. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor(pipeline: Pipeline) {
    // An agent has its own guards against repeats, and is never answered from the cache.
    this.pipeline = { ...pipeline, objection: () => undefined, cached: (action) => action };
    this.words = new Words(pipeline.journal, pipeline.context.secrets);
  }

  get isBusy(): boolean {
    return this.#open.size > 0;
  }

  /** Undefined if it is switched off. */
  tool(name: string): Tool | undefined {
    return this.pipeline.tools.find((tool) => tool.name === name);
  }

  /** Puts a call into the log, after the words that came before it, and returns its id. */
  add(name: string, args: object): string {
    const { journal, context } = this.pipeline;
    this.words.end();
    const id = `agent_${journal.events.length}`;
    const calls = [{ id, name, arguments: JSON.stringify(masked(args, context)) }];
    journal.append({ type: 'reply', own: 'agent', calls, total: journal.progress.usage });
    return id;
  }

  /** Calls run side by side, but the user is asked about one at a time. Never rejects. */
  submit(submission: Submission): Promise<Settled> {
    if (this.pipeline.signal.aborted) return Promise.resolve(failed('Stopped.', 'stopped'));
    this.count++;
    const id = submission.shownAs ?? this.add(submission.name, submission.args);
    const started = Promise.withResolvers<void>();
    const ended = this.#queue.then(() => this.#run(id, submission, started.resolve));
    this.#queue = Promise.race([started.promise, ended]);
    this.#open.add(ended);
    return ended.finally(() => this.#open.delete(ended));
  }

  async idle(): Promise<void> {
    await Promise.all(this.#open);
  }

  async #run(id: string, submission: Submission, onStart: () => void): Promise<Settled> {
    const { name, args } = submission;
    const { journal } = this.pipeline;
    const prepare: Tool['prepare'] = async (...given): Promise<Action> => {
      const action = await submission.prepare(...given);
      return {
        ...action,
        async run(run) {
          onStart();
          return unseen(await action.run(run));
        },
      };
    };
    const tool: Tool = { name, description: '', risk: 'high', parameters: z.any(), prepare };
    const isOn = name === AGENT_TOOL || this.tool(name) !== undefined;
    const state = { truncated: false, started: false, hosts: new Map() };
    const call = { id, name, arguments: JSON.stringify(args), ...state };
    const objection = (): string | undefined =>
      isOn ? undefined : `The user has switched off ${name}.`;
    // It rejects when the prompt has ended, and `closeCalls` then gives the result.
    await runCall(call, { ...this.pipeline, tools: [tool], objection }).catch(() => {});
    const result = journal.events.findLast((each) => each.type === 'result' && each.call === id);
    return result?.type === 'result' ? result : notRun(call);
  }
}
