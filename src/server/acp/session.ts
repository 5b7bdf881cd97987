// One conversation, as long as the editor has it open.
import {
  type ContentBlock,
  type NewSessionResponse,
  RequestError,
  type SessionUpdate,
  type StopReason,
} from '@agentclientprotocol/sdk';
import { type Reply, runTurn, type TurnHost, UNATTENDED } from '../../engine/agent/one-turn.ts';
import type { Ending, Event, EventOf } from '../../engine/conversation/events.ts';
import { type Problem, ProblemError } from '../../engine/conversation/messages.ts';
import { withAnySignal } from '../../engine/signals.ts';
import { type Choices, configOptionsOf, modesOf, withPicked } from './choices.ts';
import { editorDiff, startOfPatch } from './diffs.ts';
import type { Editor } from './editor.ts';
import { fillForm, questionIn } from './forms.ts';
import { askPermission } from './permissions.ts';
import { readPrompt } from './prompt.ts';
import { notice, REPLAYED, UpdateView } from './updates.ts';
import type { Seat } from './workspaces.ts';

const STOP_REASONS: Record<Exclude<Ending['reason'], 'failed'>, StopReason> = {
  finished: 'end_turn',
  declined: 'end_turn',
  stopped: 'cancelled',
  interrupted: 'cancelled',
  'round-limit': 'max_turn_requests',
  budget: 'max_turn_requests',
  'token-limit': 'max_tokens',
};

const COMMANDS = [
  {
    name: 'compact',
    description: 'Sum up the conversation to make room',
    input: { hint: 'what to keep' },
  },
];

export interface SessionParts {
  id: string;
  editor: Editor;
  seat: Seat;
  explain(problem: Problem): string;
}

export class Session {
  readonly #parts: SessionParts;
  #choices: Choices = { mode: 'agent', choice: {} };
  /** Aborts the prompts so far, and is then replaced. */
  #cancel = new AbortController();
  /** The ends of two queues, which keep prompts and updates in order. Neither rejects. */
  #prompts: Promise<unknown> = Promise.resolve();
  #updates: Promise<void> = Promise.resolve();
  #isRunning = false;

  constructor(parts: SessionParts) {
    this.#parts = parts;
  }

  state(): Omit<NewSessionResponse, 'sessionId'> {
    const config = this.#parts.seat.belay.config();
    return { modes: modesOf(this.#choices), configOptions: configOptionsOf(this.#choices, config) };
  }

  offerCommands(): void {
    void this.#send(() => [
      { sessionUpdate: 'available_commands_update', availableCommands: COMMANDS },
    ]);
  }

  async replay(): Promise<void> {
    const { id, seat } = this.#parts;
    const { conversations } = seat.belay;
    const { mode, choice } = await conversations.standing(id);
    this.#choices = { mode, choice };
    const view = this.#view(true);
    for (const event of await conversations.events(id, REPLAYED)) {
      await this.#send(() => view.apply(event));
    }
  }

  /** A mode holds from the next prompt, and a model from the next request. */
  async pick(option: string, value: unknown): Promise<void> {
    const { id, seat } = this.#parts;
    const config = seat.belay.config();
    this.#choices = withPicked(this.#choices, config, option, value);
    const { mode: currentModeId, choice } = this.#choices;
    if (option === 'mode') {
      // An editor may show the mode in both ways.
      await this.#send(() => [
        { sessionUpdate: 'current_mode_update', currentModeId },
        {
          sessionUpdate: 'config_option_update',
          configOptions: configOptionsOf(this.#choices, config),
        },
      ]);
    } else if (this.#isRunning) {
      await seat.belay.conversations.choose(id, choice);
    }
  }

  /** `signal` is the request's own. */
  prompt(blocks: ContentBlock[], signal: AbortSignal): Promise<StopReason> {
    const ended = withAnySignal([signal, this.#cancel.signal], (stopping) =>
      this.#prompts.then(() => this.#run(blocks, stopping)),
    );
    this.#prompts = Promise.allSettled([ended]);
    return ended;
  }

  cancel(): void {
    this.#cancel.abort();
    this.#cancel = new AbortController();
  }

  async close(): Promise<void> {
    this.cancel();
    await this.#prompts;
    await this.#parts.seat.leave();
  }

  async #run(blocks: ContentBlock[], signal: AbortSignal): Promise<StopReason> {
    const { id, seat } = this.#parts;
    const { conversations, mentions } = seat.belay;
    seat.files.beginTurn(id);
    const { omissions, ...message } = await readPrompt(blocks, mentions);
    await this.#send(() => omissions.map(notice));
    if (!message.text.trim() && message.attached.length === 0) {
      throw RequestError.invalidParams(undefined, ['The prompt is empty.', ...omissions].join(' '));
    }
    const view = this.#view(false);
    const host: TurnHost = {
      onEvent: (event) => void this.#send(() => this.#updatesFor(event, view)),
      ask: (approval, settled) => this.#ask(approval, settled),
      signal,
    };
    this.#isRunning = true;
    const turn = runTurn(conversations, id, { ...message, ...this.#choices }, host);
    const ending = await turn.finally(() => {
      this.#isRunning = false;
      return this.#updates;
    });
    if (signal.aborted) return 'cancelled';
    if (ending.reason !== 'failed') return STOP_REASONS[ending.reason];
    if (ending.problem.code === 'filtered') return 'refusal';
    throw new ProblemError(ending.problem);
  }

  /** A message may have given the conversation its title. */
  async #updatesFor(event: Event, view: UpdateView): Promise<SessionUpdate[]> {
    const { id, seat } = this.#parts;
    const updates = await view.apply(event);
    const entry = event.type === 'user' && (await seat.belay.conversations.get(id));
    if (entry) updates.push({ sessionUpdate: 'session_info_update', title: entry.title });
    return updates;
  }

  async #ask(approval: EventOf<'approval'>, settled: AbortSignal): Promise<Reply> {
    const { id, editor, seat } = this.#parts;
    const { proposal } = approval;
    // The editor must know the call before it is asked about it.
    await this.#updates;
    if (proposal.kind === 'form') {
      if (editor.can.elicitation?.form) {
        return fillForm(editor, id, { ...approval, proposal }, settled);
      }
      const why = 'This editor shows no forms, so the question is declined.';
      await this.#send(() => [notice(`${questionIn(proposal)}\n${why}`)]);
      return UNATTENDED;
    }
    const answer = await askPermission(
      editor,
      seat.belay.conversations,
      id,
      { ...approval, proposal },
      settled,
    );
    if (!answer && !settled.aborted) this.cancel();
    return answer ? { answer } : UNATTENDED;
  }

  #view(isReplay: boolean): UpdateView {
    const { id, seat, explain } = this.#parts;
    return new UpdateView({
      diffOf: async (change) =>
        (await editorDiff(seat.belay.conversations, id, change)) ?? startOfPatch(change),
      explain,
      isReplay,
    });
  }

  #send(make: () => SessionUpdate[] | Promise<SessionUpdate[]>): Promise<void> {
    const { id: sessionId, editor, seat } = this.#parts;
    this.#updates = this.#updates
      .then(async () => {
        for (const update of await make()) {
          // This fails only once the editor is gone, which ends the session anyway.
          await editor.client.notify('session/update', { sessionId, update }).catch(() => {});
        }
      })
      .catch((error: Error) => seat.belay.log.error(error));
    return this.#updates;
  }
}
