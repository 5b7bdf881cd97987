// All that comes from an agent during one prompt.
import { setMaxListeners } from 'node:events';
import type * as acp from '@agentclientprotocol/sdk';
import * as z from 'zod';
import type { Usage } from '../conversation/events.ts';
import type { Pipeline } from '../tools/pipeline.ts';
import { updatePlan } from '../tools/update-plan.ts';
import { closeCalls, Desk } from './desk.ts';
import { Files } from './files.ts';
import { Permissions } from './permissions.ts';
import type { AgentLimits } from './pool.ts';
import type { OutsideAgent } from './presets.ts';
import { textOf } from './reported.ts';
import { Reports } from './reports.ts';
import { Terminals } from './terminals.ts';

/** The kinds that `update` takes. */
export const USED_UPDATES = new Set<unknown>([
  'tool_call',
  'tool_call_update',
  'agent_message_chunk',
  'agent_thought_chunk',
  'plan',
  'usage_update',
]);

const CURRENCY_CODE = /^[A-Z]{3}$/;
const tokens = z.number().min(0).nullish();
/** Not yet a stable part of ACP, though agents send it. */
const usageSchema = z.object({
  usage: z.object({
    inputTokens: tokens,
    outputTokens: tokens,
    thoughtTokens: tokens,
    cachedReadTokens: tokens,
    totalTokens: z.number().min(0),
  }),
});

export class Exchange {
  readonly permissions: Permissions;
  readonly files: Files;
  readonly terminals: Terminals;
  fill?: { used: number; size: number };
  readonly #desk: Desk;
  readonly #reports: Reports;
  readonly #limits: AgentLimits;
  readonly #over = new AbortController();
  #characters = 0;
  #cost?: acp.Cost | null;

  constructor(agent: OutsideAgent, pipeline: Pipeline, limits: AgentLimits) {
    const { signal } = this.#over;
    setMaxListeners(0, signal);
    this.#limits = limits;
    this.#desk = new Desk({ ...pipeline, signal, context: { ...pipeline.context, signal } });
    this.#reports = new Reports(this.#desk);
    this.permissions = new Permissions(agent, this.#desk, this.#reports);
    this.files = new Files(this.#desk, this.#reports, this.permissions);
    this.terminals = new Terminals(this.#desk, this.#reports, this.permissions);
  }

  /** A tool runs or an approval waits, so silence is no fault. */
  get isBusy(): boolean {
    return this.#desk.isBusy || this.#reports.isBusy;
  }

  get isFlooded(): boolean {
    const { textCharacters, calls } = this.#limits;
    return this.#characters > textCharacters || this.#desk.count + this.#reports.count > calls;
  }

  /** Of another session, such as a sub-agent's, only the calls matter. */
  update(update: acp.SessionUpdate, isOwnSession: boolean): void {
    if (update.sessionUpdate === 'tool_call' && isOwnSession) this.#desk.words.end();
    if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') {
      return this.#reports.update(update);
    }
    if (!isOwnSession) return;
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        if (textOf(update.content).trim()) this.permissions.forgetRefusals();
        return this.#say('text', update.content);
      case 'agent_thought_chunk':
        return this.#say('reasoning', update.content);
      case 'plan':
        return this.#plan(update.entries);
      case 'usage_update':
        this.fill = { used: update.used, size: update.size };
        this.#cost = update.cost ?? this.#cost;
    }
  }

  /** Ends what Belay does for the agent, and answers its open requests. */
  cancel(): void {
    this.#over.abort(new Error('The turn has ended.'));
  }

  /** After this, each call has its result. */
  async close(): Promise<void> {
    this.cancel();
    this.#desk.words.end();
    this.#reports.close();
    await this.#desk.idle();
    closeCalls(this.#desk.pipeline.journal);
  }

  /** `paid` is what earlier prompts of the session have cost. */
  usage(response: acp.PromptResponse, paid: number): Usage | undefined {
    const given = usageSchema.safeParse(response).data?.usage;
    const cost = Math.max(0, (this.#cost?.amount ?? 0) - paid);
    if (!given && !cost) return undefined;
    const output = (given?.outputTokens ?? 0) + (given?.thoughtTokens ?? 0);
    // Agents differ on whether their input includes what was cached.
    const input = Math.max(given?.inputTokens ?? 0, (given?.totalTokens ?? 0) - output);
    const usage = { input, output, cached: given?.cachedReadTokens ?? 0 };
    const currency = this.#cost?.currency.toUpperCase() ?? '';
    return cost > 0 && CURRENCY_CODE.test(currency) ? { ...usage, cost, currency } : usage;
  }

  #say(type: 'text' | 'reasoning', content: acp.ContentBlock): void {
    const text = textOf(content);
    this.#characters += text.length;
    if (text && !this.isFlooded) this.#desk.words.add(type, text);
  }

  #plan(entries: acp.PlanEntry[]): void {
    const { secrets } = this.#desk.pipeline.context;
    const steps = entries.map(({ content, status }) => ({
      text: secrets.mask(content),
      done: status === 'completed',
    }));
    void this.#desk.submit({
      name: updatePlan.name,
      args: { steps },
      prepare: (args, context, call) => updatePlan.prepare(args as { steps: [] }, context, call),
    });
  }
}
