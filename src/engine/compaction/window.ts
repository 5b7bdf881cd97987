// A model's window is what a request and its reply may hold together.
import type { Problem } from '../conversation/messages.ts';
import type { Progress } from '../conversation/progress.ts';
import type { RequestView } from '../conversation/request.ts';
import { type Model, ModelError } from '../models/model.ts';
import type { Journal } from '../store/journal.ts';
import { fillOf } from './size.ts';

const REPLY_SHARE = 0.2;
const MAX_REPLY_TOKENS = 64_000;
/** No smaller window is guessed, as a refusal may have had another cause. */
const LEAST_GUESS = 4_096;
const GUESS_SHARE = 0.8;

export function windowOf({ name, contextTokens }: Model, progress: Progress): number | undefined {
  const learned = progress.windows.get(name);
  return learned && learned.instead === contextTokens ? learned.tokens : contextTokens;
}

/** What a request may hold, and still leave room for the reply. */
export function roomIn(window: number): number {
  return Math.floor(window - Math.min(window * REPLY_SHARE, MAX_REPLY_TOKENS));
}

/** What the next request leaves for its reply. A tenth is added, since its size is an estimate. */
export function roomForReply({ request, progress }: Journal, model: Model): number | undefined {
  const window = windowOf(model, progress);
  if (!window) return undefined;
  const taken = Math.min(fillOf(request, model.name).tokens, roomIn(window));
  return Math.floor(Math.max(window - taken * 1.1, (window - roomIn(window)) / 2));
}

export function isTooLarge(error: unknown): error is ModelError {
  return error instanceof ModelError && ['overflow', 'prompt-cut'].includes(error.problem.code);
}

function windowShownBy({ code, args }: Problem, request: RequestView, model: Model): number {
  // Ollama drops whole messages, so it reads somewhat less than its setting.
  if (code === 'prompt-cut') return 2 ** Math.max(11, Math.ceil(Math.log2(Number(args?.read))));
  if (args?.limit) return Number(args.limit);
  // Images can be too many bytes for a service, though they are few tokens.
  if (request.hasImages) return Infinity;
  return Math.max(LEAST_GUESS, Math.floor(fillOf(request, model.name).tokens * GUESS_SHARE));
}

/** From an `overflow` or a `prompt-cut`. */
export function learnWindow(journal: Journal, model: Model, problem: Problem): void {
  const tokens = windowShownBy(problem, journal.request, model);
  if (tokens >= (windowOf(model, journal.progress) ?? Infinity)) return;
  journal.append({
    type: 'window',
    model: model.name,
    tokens,
    instead: model.contextTokens,
    ...(problem.code === 'prompt-cut' && { forTurn: true }),
  });
}
