// One turn, as a program sees it.
import type { Belay } from '../belay.ts';
import { type Reply, runTurn, UNATTENDED, whyNotHere } from '../engine/agent/one-turn.ts';
import { wholePatch } from '../engine/agent/whole-change.ts';
import { realCall } from '../engine/conversation/calls.ts';
import { type Event, type EventOf, targetOf } from '../engine/conversation/events.ts';
import { describe, ProblemError } from '../engine/conversation/messages.ts';
import { proposalText } from '../engine/conversation/proposal-text.ts';
import { NO_USAGE } from '../engine/conversation/usage.ts';
import { MODES } from '../engine/conversation/user-message.ts';
import { visible } from '../engine/conversation/visible.ts';
import { needsConfirming } from '../engine/tools/approvals.ts';
import type * as api from './api.ts';
import { badOption, checkOptions, published } from './error.ts';

type Options = api.RunOptions & { signal: AbortSignal };

const KNOWN = ['conversation', 'mode', 'onEvent', 'approve', 'signal'];

/** The log's events as the few that are promised. */
class View {
  /** Of the latest request to the model. */
  text = '';
  readonly #tools = new Map<string, string>();
  /** By the id of a `delegate` call: the tool that its sub-agent asks about. */
  readonly #asking = new Map<string, string>();

  toolOf(call: string): string {
    return this.#asking.get(call) ?? this.#tools.get(call) ?? '';
  }

  apply(event: Event): api.BelayEvent[] {
    if (event.type === 'round' || event.type === 'retry') this.text = '';
    if (event.type === 'text') this.text += event.text;
    switch (event.type) {
      case 'text':
      case 'reasoning':
        return [{ type: event.type, text: event.text }];
      case 'retry':
      case 'warning':
        return [{ type: event.type, message: new ProblemError(event.problem).message }];
      case 'reply':
        return event.calls.map(realCall).map(({ id, name, arguments: json }) => {
          this.#tools.set(id, name);
          return { type: 'call', id, tool: name, arguments: json };
        });
      case 'nested':
        this.#noteStep(event);
        return [];
      case 'result': {
        const { call: id, success, message } = event;
        const tool = this.#tools.get(id);
        return tool ? [{ type: 'result', id, tool, success, message }] : [];
      }
      default:
        return [];
    }
  }

  #noteStep({ call, step }: EventOf<'nested'>): void {
    if (step.type === 'calls') {
      for (const { id, name } of step.calls.map(realCall)) this.#tools.set(`${call}/${id}`, name);
    } else if (step.type === 'approval') {
      this.#asking.set(call, this.#tools.get(`${call}/${step.call}`) ?? '');
    }
  }
}

async function check({ conversations }: Belay, prompt: string, options: Options): Promise<void> {
  const { conversation, mode } = options;
  checkOptions(options, KNOWN);
  if (typeof prompt !== 'string' || !prompt.trim()) throw badOption('Give a prompt.');
  if (mode !== undefined && !MODES.includes(mode)) throw badOption('"mode" is agent or plan.');
  const elsewhere = conversation !== undefined && (await whyNotHere(conversations, conversation));
  if (elsewhere) throw badOption(elsewhere);
}

export async function run(
  engine: Belay,
  conversation: string,
  prompt: string,
  options: Options,
): Promise<api.RunResult> {
  const { conversations, log } = engine;
  const { mode, approve, signal } = options;
  const view = new View();

  async function tell(event: api.BelayEvent): Promise<void> {
    try {
      await options.onEvent?.(event);
    } catch (error) {
      log.error(error as Error);
    }
  }

  async function ask(approval: EventOf<'approval'>, settled: AbortSignal): Promise<Reply> {
    const { call, rating, proposal } = approval;
    if (!approve || proposal.kind === 'form') return UNATTENDED;
    const tool = view.toolOf(call);
    const patch =
      proposal.kind === 'edit' ? await wholePatch(conversations, conversation, proposal) : '';
    const question = {
      id: call,
      tool,
      risk: rating.level as api.Risk,
      reason: describe(rating.reason),
      target: targetOf(proposal),
      description: visible(proposalText(proposal, patch)),
      signal: settled,
    };
    const agrees = async (confirming: boolean): Promise<boolean> =>
      !settled.aborted && (await approve({ ...question, confirming })) === true;
    try {
      const approved = await agrees(false);
      if (!approved || !needsConfirming(approval)) return { answer: { approved } };
      const confirmed = await agrees(true);
      return { answer: { approved: confirmed, confirmed } };
    } catch (error) {
      if (!settled.aborted) log.error(error as Error);
      return UNATTENDED;
    }
  }

  try {
    await check(engine, prompt, options);
    const onEvent = (event: Event): void => view.apply(event).forEach((each) => void tell(each));
    const message = { text: prompt, mode };
    const end = await runTurn(conversations, conversation, message, { onEvent, ask, signal });
    if (end.reason === 'failed') throw new ProblemError(end.problem);
    const { input, output } = end.total ?? NO_USAGE;
    const ending = end.reason === 'interrupted' ? 'stopped' : end.reason;
    return { conversation, text: view.text, ending, usage: { input, output } };
  } catch (error) {
    throw published(error, conversation);
  }
}
