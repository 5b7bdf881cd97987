import { ProblemError } from '../engine/conversation/messages.ts';
import type * as api from './api.ts';

export class BelayError extends Error implements api.BelayError {
  override readonly name = 'BelayError';
  readonly code: string;
  readonly conversation: string | undefined;

  constructor(code: string, message: string, conversation?: string) {
    super(message);
    this.code = code;
    this.conversation = conversation;
  }
}

export function badOption(mistake: string): BelayError {
  return new BelayError('bad-option', mistake);
}

/** A misspelt `builtInTools` or `mode` must not leave the model more than was meant. */
export function checkOptions(options: object, known: string[]): void {
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown) throw badOption(`There is no option "${unknown}". There are: ${known.join(', ')}.`);
}

/** The engine's errors are no part of the promise. */
export function published(error: unknown, conversation?: string): unknown {
  if (!(error instanceof ProblemError)) return error;
  const { code } = error.problem;
  const advice = code === 'no-model' ? ' Give createBelay a "model" with its service.' : '';
  return new BelayError(code, error.message + advice, conversation);
}
