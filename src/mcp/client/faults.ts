// What the SDK's errors mean for the user and the model.
import {
  InsufficientScopeError,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SseError,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { errorText, rootCause } from '../../engine/conversation/messages.ts';
import { SetupError } from '../../engine/programs/setup-error.ts';
import { SignInError } from './parts.ts';

const MAX_CHARACTERS = 300;
/** With these, the request never got there. */
const UNREACHED = /^(?:ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(?:HOST|NET)UNREACH)$|CERT|SIGNATURE/;

export function statusOf(error: unknown): number | undefined {
  if (error instanceof SseError) return error.code;
  return error instanceof SdkHttpError ? error.status : undefined;
}

function isUnreached(error: unknown): boolean {
  return UNREACHED.test(String((rootCause(error) as NodeJS.ErrnoException | undefined)?.code));
}

export function needsSignIn(error: unknown): boolean {
  const kinds = [SignInError, UnauthorizedError, InsufficientScopeError];
  return kinds.some((kind) => error instanceof kind) || statusOf(error) === 401;
}

export function explain(error: unknown): Error {
  if (error instanceof SetupError) return error;
  if (error instanceof InsufficientScopeError) {
    return new SignInError(`It wants more permissions (${error.requiredScope ?? 'unnamed'}).`);
  }
  if (needsSignIn(error)) return new SignInError('It wants you to sign in.');
  const status = statusOf(error);
  const root = rootCause(error);
  const words = errorText(root).slice(0, MAX_CHARACTERS);
  if (status && status >= 300) return new Error(`It answered with HTTP ${status}: ${words}`);
  if (isUnreached(error)) {
    return new Error(`It cannot be reached (${words}). Check its URL, and that it is running.`);
  }
  if (root instanceof SdkError && root.code === SdkErrorCode.ClientHttpUnexpectedContent) {
    return new Error(`It does not answer like an MCP server (${words}). Check its URL's path.`);
  }
  return new Error(words);
}

function wasNotTaken(error: unknown): boolean {
  const status = statusOf(error) ?? 0;
  const isRefused = status >= 300 && status < 500;
  return isRefused || needsSignIn(error) || error instanceof SetupError || isUnreached(error);
}

/** For the model, which must not repeat a call that may have had its effect. */
export function callFault(server: string, error: unknown): string {
  if (error instanceof ProtocolError) return error.message;
  const outcome = wasNotTaken(error)
    ? 'did not take the call, so nothing was done.'
    : 'gave no result, so the outcome is unknown. Check before you repeat the call.';
  return `The MCP server ${server} ${outcome} ${explain(error).message}`;
}
