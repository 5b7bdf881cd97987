// The log as ACP's updates. A running turn and a replay go through the same view.
import { isAbsolute } from 'node:path';
import type { SessionUpdate, ToolCallContent, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { advance, type CallRow, withStep } from '../../engine/conversation/call-row.ts';
import { realCall } from '../../engine/conversation/calls.ts';
import { type ContextFill, fillAfter } from '../../engine/conversation/context-fill.ts';
import type {
  Ending,
  Event,
  EventOf,
  FileChange,
  PlanStep,
} from '../../engine/conversation/events.ts';
import { describe, type Problem } from '../../engine/conversation/messages.ts';
import type { Usage } from '../../engine/conversation/usage.ts';
import { announcementOf, kindOf, progressOf, titleOf } from './calls.ts';
import { aside, codeContent } from './markdown.ts';

/** All that a replay needs. */
export const REPLAYED: Event['type'][] = [
  'user',
  'round',
  'text',
  'reasoning',
  'retry',
  'reply',
  'rated',
  'result',
  'compaction',
  'warning',
  'done',
];

const ENDINGS: Partial<Record<Ending['reason'], string>> = {
  'round-limit': 'The turn has used all its rounds. Send a message to go on.',
  budget: 'The conversation has used its budget.',
  'token-limit': 'The answer was cut off at the output limit.',
};
const WITH_FILE = ['read', 'edit', 'delete'];

interface ViewParts {
  diffOf(change: FileChange): Promise<ToolCallContent>;
  /** A problem, with the step that mends it. */
  explain(problem: Problem): string;
  /** While a turn runs, the editor shows the user's message and a failure by itself. */
  isReplay?: boolean;
}

function chunk(
  of: 'user_message' | 'agent_message' | 'agent_thought',
  text: string,
): SessionUpdate {
  return { sessionUpdate: `${of}_chunk`, content: { type: 'text', text } };
}

export function notice(text: string): SessionUpdate {
  return chunk('agent_message', aside(text));
}

function userChunks({ text, attached = [] }: EventOf<'user'>): SessionUpdate[] {
  const things = attached.flatMap((each): SessionUpdate | [] => {
    if ('text' in each) {
      return text.includes(each.label) ? [] : chunk('user_message', ` @${each.label}`);
    }
    const { mimeType, base64: data } = each.image;
    return { sessionUpdate: 'user_message_chunk', content: { type: 'image', mimeType, data } };
  });
  return text ? [chunk('user_message', text), ...things] : things;
}

function planOf(steps: PlanStep[]): SessionUpdate {
  const current = steps.find(({ done }) => !done);
  const entries = steps.map((step) => {
    const whileOpen = step === current ? 'in_progress' : 'pending';
    const status = step.done ? 'completed' : whileOpen;
    return { content: step.text, priority: 'medium', status } as const;
  });
  return { sessionUpdate: 'plan', entries };
}

function patch({ call }: CallRow, fields: Omit<ToolCallUpdate, 'toolCallId'>): SessionUpdate {
  return { sessionUpdate: 'tool_call_update', toolCallId: call.id, ...fields };
}

export class UpdateView {
  readonly #parts: ViewParts;
  /** The calls that have no result yet. */
  readonly #rows = new Map<string, CallRow>();
  #fill: ContextFill = {};

  constructor(parts: ViewParts) {
    this.#parts = parts;
  }

  /** Await one before the next. */
  async apply(event: Event): Promise<SessionUpdate[]> {
    this.#fill = fillAfter(this.#fill, event);
    switch (event.type) {
      case 'user':
        return this.#parts.isReplay ? userChunks(event) : [];
      case 'text':
        return [chunk('agent_message', event.text)];
      case 'reasoning':
        return [chunk('agent_thought', event.text)];
      case 'reply':
        return [...this.#announce(event), ...this.#usage(event.total)];
      case 'retry':
        return [
          notice(`${describe(event.problem)} Trying again in ${Math.ceil(event.waitMs / 1000)} s.`),
        ];
      case 'warning':
        return [notice(this.#parts.explain(event.problem))];
      case 'compaction':
        return [
          notice(`Compacted from about ${event.before} to ${event.after} tokens.`),
          ...this.#usage(),
        ];
      case 'done':
        return this.#end(event);
      default:
        return 'call' in event ? this.#advance(event) : [];
    }
  }

  #announce({ calls }: EventOf<'reply'>): SessionUpdate[] {
    return calls.map(realCall).map((call) => {
      this.#rows.set(call.id, { kind: 'call', key: call.id, call, state: { phase: 'queued' } });
      return { sessionUpdate: 'tool_call', ...announcementOf(call) };
    });
  }

  /** ACP cannot tell usage without the size of the context. */
  #usage(total?: Usage): SessionUpdate[] {
    const { used, size } = this.#fill;
    if (used === undefined || size === undefined) return [];
    const { cost: amount, currency = 'USD' } = total ?? {};
    const cost = amount === undefined ? undefined : { amount, currency };
    return [{ sessionUpdate: 'usage_update', used, size, cost }];
  }

  #end(ending: Ending): SessionUpdate[] {
    const { isReplay, explain } = this.#parts;
    const text =
      ending.reason === 'failed' ? isReplay && explain(ending.problem) : ENDINGS[ending.reason];
    return text ? [notice(text)] : [];
  }

  async #advance(event: Extract<Event, { call: string }>): Promise<SessionUpdate[]> {
    const row = this.#rows.get(event.call);
    if (!row) return [];
    switch (event.type) {
      case 'rated': {
        const { target: path, hosts } = event;
        const isFile = WITH_FILE.includes(kindOf(row.call)) && !hosts && isAbsolute(path);
        return isFile ? [patch(row, { locations: [{ path }] })] : [];
      }
      case 'start':
      case 'unchecked':
      case 'output':
      case 'host':
      case 'nested': {
        const next = event.type === 'nested' ? withStep(row, event) : advance(row, event);
        this.#rows.set(event.call, next);
        // The card of a sub-agent's permission request stays as it is until that is answered.
        const waits = next.steps?.some(({ state }) => state.phase === 'waiting');
        if (waits || (event.type === 'nested' && event.step.type !== 'result')) return [];
        const text = progressOf(next);
        const content = text ? [codeContent(text)] : undefined;
        return [patch(row, { status: 'in_progress', content })];
      }
      case 'result':
        this.#rows.delete(event.call);
        return this.#result(row, event);
      default:
        return [];
    }
  }

  async #result(row: CallRow, result: EventOf<'result'>): Promise<SessionUpdate[]> {
    const { success, message, data, images = [] } = result;
    const content: ToolCallContent[] = [
      success && data?.kind === 'edit' ? await this.#parts.diffOf(data) : codeContent(message),
      ...images.map(({ mimeType, base64: data }): ToolCallContent => ({
        type: 'content',
        content: { type: 'image', mimeType, data },
      })),
    ];
    // A permission request has put its own title there.
    const ended = patch(row, {
      title: titleOf(row.call),
      status: success ? 'completed' : 'failed',
      content,
    });
    return data?.kind === 'plan' ? [ended, planOf(data.steps)] : [ended];
  }
}
