import type { ToolCall, ToolDeclaration, Usage } from '../conversation/events.ts';
import { type Problem, ProblemError } from '../conversation/messages.ts';
import type { ModelMessage } from '../conversation/request.ts';

export interface ModelRequest {
  system: string;
  tools: ToolDeclaration[];
  messages: readonly ModelMessage[];
  /** The tools stay declared, to keep the cached prefix, but are not to be called. */
  textOnly?: boolean;
  signal?: AbortSignal;
  onDelta(type: 'text' | 'reasoning', text: string): void;
}

export interface ModelReply {
  /** With the provider's ids, which may be missing or used before. */
  calls: ToolCall[];
  truncated: boolean;
  usage?: Usage;
  echo?: Record<string, unknown>;
  warning?: Problem;
}

/** One model behind one wire format. */
export interface Model {
  name: string;
  /** Makes one attempt. Rejects with a `ModelError`, or with the signal's reason. */
  complete(request: ModelRequest): Promise<ModelReply>;
}

export class ModelError extends ProblemError {
  /** Present if the same request may work later. `afterMs` is the wait that the service asks for. */
  readonly retry?: { afterMs?: number };

  constructor(problem: Problem, retry?: { afterMs?: number }) {
    super(problem);
    this.retry = retry;
  }
}
