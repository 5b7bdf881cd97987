import type { ToolCall, ToolDeclaration, Usage } from '../conversation/events.ts';
import { type Problem, ProblemError } from '../conversation/messages.ts';
import type { Reasoning } from '../conversation/model-choice.ts';
import type { ModelMessage } from '../conversation/request.ts';
import type { Connection } from './providers.ts';

export interface ModelRequest {
  system: string;
  tools: ToolDeclaration[];
  messages: readonly ModelMessage[];
  /** The tools stay declared, to keep the cached prefix, but are not to be called. */
  textOnly?: boolean;
  /** A tighter limit than the model's own, for this request. */
  maxOutputTokens?: number;
  /** What the window leaves for the reply. Some services refuse a limit that is higher. */
  room?: number;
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
  /** What a request and its reply may hold together, where that is configured or known. */
  contextTokens?: number;
  /** Makes one attempt. Rejects with a `ModelError`, or with the signal's reason. */
  complete(request: ModelRequest): Promise<ModelReply>;
}

/** All that it takes to open a model. */
export interface ModelSpec extends Connection {
  model: string;
  /** Without it, the service's own default. */
  reasoning?: Reasoning;
  contextTokens?: number;
  maxOutputTokens?: number;
  stallSeconds?: number;
}

export class ModelError extends ProblemError {
  /** Present if the same request may work later. `afterMs` is the wait that the service asks for. */
  readonly retry?: { afterMs?: number };
  /** What the service counts for a reply that cannot be used. */
  usage?: Usage;

  constructor(problem: Problem, retry?: { afterMs?: number }) {
    super(problem);
    this.retry = retry;
  }
}
