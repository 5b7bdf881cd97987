import { realCall } from '../engine/conversation/calls.ts';
import type { EventOf, ToolCall } from '../engine/conversation/events.ts';
import { taskOf } from '../engine/conversation/nested.ts';

const LINE_CHARACTERS = 120;

interface SubAgent {
  /** Tells its lines from those of the others that run beside it. */
  mark: string;
  calls: Map<string, ToolCall>;
}

function brief(text: string): string {
  return text.replace(/\s+/g, ' ').slice(0, LINE_CHARACTERS);
}

/** Words the steps of sub-agents, indented. */
export class NestedLines {
  readonly #agents = new Map<string, SubAgent>();

  /** `parent` is the `delegate` call. Undefined for a step that deserves no line. */
  lineFor({ call: id, step }: EventOf<'nested'>, parent?: ToolCall): string | undefined {
    const agent = this.#agents.get(id) ?? { mark: `[${this.#agents.size + 1}]`, calls: new Map() };
    this.#agents.set(id, agent);
    const { mark, calls }: SubAgent = agent;
    switch (step.type) {
      case 'begin':
        return `${mark} Sub-agent: ${brief(parent ? taskOf(parent) : '')}`;
      case 'calls':
        for (const call of step.calls) calls.set(call.id, realCall(call));
        return undefined;
      case 'approval':
      case 'result': {
        const call = calls.get(step.call);
        const summary = brief(`${call?.name} ${call?.arguments}`);
        if (step.type === 'approval') return `  ${mark} ? ${summary}`;
        if (step.success) return `  ${mark} ✓ ${summary}`;
        return `  ${mark} ✗ ${summary}\n    ${brief(step.message.trimEnd().split('\n').at(-1)!)}`;
      }
      default:
        return undefined;
    }
  }
}
