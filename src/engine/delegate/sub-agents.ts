// The sub-agents of one turn. Each is Belay's own loop on a log of its own, which is never stored.
import pLimit from 'p-limit';
import type { Agent } from '../agent/agent.ts';
import { isOverBudget } from '../agent/budget.ts';
import { runLoop } from '../agent/loop.ts';
import type { Turn } from '../agent/session.ts';
import type { Event, EventOf, Usage } from '../conversation/events.ts';
import { bodyOf, type Step, stepOf } from '../conversation/nested.ts';
import { anySignal } from '../signals.ts';
import { Journal } from '../store/journal.ts';
import { Approvals } from '../tools/approvals.ts';
import { failed, type Outcome } from '../tools/outcome.ts';
import { configFor, openingFor } from './brief.ts';
import { failureOf, findingsOf } from './findings.ts';

const MAX_PARALLEL = 4;

export class SubAgents {
  readonly #agent: Agent;
  readonly #parent: Turn;
  readonly #running = pLimit(MAX_PARALLEL);
  /** A person answers one question at a time. */
  readonly #asking = pLimit(1);

  constructor(agent: Agent, parent: Turn) {
    this.#agent = agent;
    this.#parent = parent;
  }

  run(call: string, task: string): Promise<Outcome> {
    return this.#running(() =>
      this.#investigate(call, task).catch((error) => failureOf(error, this.#parent.signal)),
    );
  }

  async #investigate(call: string, task: string): Promise<Outcome> {
    const parent = this.#parent;
    const { progress } = parent.journal;
    parent.signal.throwIfAborted();
    const parentConfig = this.#agent.config();
    let isSpent = false;
    const mustEnd = (): boolean => (isSpent = isOverBudget(parent.journal, parentConfig));
    if (mustEnd()) {
      return failed('The sub-agent did not begin: the conversation has used its budget.');
    }
    const config = configFor(parentConfig, progress.mode);
    // A task is the model's text, so what it mentions is not fetched as if the user had asked.
    const agent: Agent = { ...this.#agent, config: () => config, expand: async () => [] };

    const abort = new AbortController();
    const signal = anySignal([parent.signal, abort.signal]);
    const fail = (error: unknown): void => abort.abort(error);
    const journal: Journal = new Journal([], {
      // What must be on disk before it is acted on is in the parent's log.
      write: () => parent.journal.flush(),
      onError: fail,
      onAppend: () => {
        const event = journal.events.at(-1)!;
        this.#pass(call, event);
        if (event.type === 'approval') this.#ask(call, event, approvals).catch(fail);
      },
    });
    const approvals = new Approvals(journal);

    this.#record(call, { type: 'begin' });
    for (const event of openingFor(task, parent.journal)) journal.append(event);
    const { conversation, attachments } = parent;
    // So the parent's background commands are out of its reach.
    const lineage = `${parent.lineage}/${call}`;
    const turn = { conversation, lineage, attachments, journal, approvals, signal };
    try {
      const ending = await runLoop(agent, { ...turn, parent: progress }, mustEnd);
      const reason = isSpent ? 'budget' : ending.reason;
      return findingsOf(reason, journal.events, agent.secrets, attachments.outputs);
    } catch (error) {
      throw signal.aborted ? signal.reason : error;
    } finally {
      await journal.flush();
    }
  }

  /** Takes what the parent's log keeps of a sub-agent's event. */
  #pass(call: string, event: Event): void {
    const body = bodyOf(event);
    if (body.type === 'reply' || body.type === 'spent') this.#spend(call, body.usage);
    const step = stepOf(body);
    if (step) this.#record(call, step);
  }

  #record(call: string, step: Step): void {
    if (this.#isOpen(call)) this.#parent.journal.append({ type: 'nested', call, step });
  }

  #spend(call: string, usage?: Usage): void {
    if (this.#isOpen(call)) this.#parent.journal.spend(usage);
  }

  /** After Stop, a sub-agent that is slow to end is given up, and must write no more. */
  #isOpen(call: string): boolean {
    return this.#parent.journal.progress.pending.has(call);
  }

  /** Its question becomes that of the `delegate` call, so every host asks it like any other. */
  async #ask(call: string, approval: EventOf<'approval'>, own: Approvals): Promise<void> {
    const { seq, rating, proposal, patterns, offersRoot } = approval;
    // A running tool, such as one of an MCP server, may have a form of its own.
    if (proposal.kind === 'form') return own.answer(seq, { approved: false, unattended: true });
    const { approvals, signal } = this.#parent;
    const question = { rating, proposal, patterns, offersRoot };
    const verdict = await this.#asking(() => approvals.ask(call, question, signal));
    own.answer(seq, verdict, verdict.edited);
  }
}
