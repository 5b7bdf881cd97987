// What a client is told when a request or a turn fails.
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import {
  describe,
  type Problem,
  type ProblemCode,
  toProblem,
} from '../engine/conversation/messages.ts';

/** Any other argument may be a path, a URL or a setting of the server. */
const PUBLIC_ARGUMENTS = ['host', 'limit', 'missing', 'model', 'name', 'seconds', 'tokens'];
const STAND_INS: Record<string, string> = { service: 'the model service' };
const PRIVATE_PROBLEM = 'The server has a fault. Its log has the details.';

/** Other problems are the server's own. */
const STATUS_OF: Partial<Record<ProblemCode, ContentfulStatusCode>> = {
  'bad-position': 400,
  'too-many-hosts': 400,
  'bad-owner': 401,
  'role-cannot-approve': 403,
  'role-lacks-host': 403,
  'role-lacks-machine': 403,
  'role-lacks-model': 403,
  'no-such-conversation': 404,
  busy: 409,
  'lease-lost': 409,
  'nothing-to-compact': 409,
  'attached-too-long': 413,
  'images-too-large': 413,
  'too-long': 413,
  'too-many-attached': 413,
  'store-failed': 503,
  'store-locked': 503,
};

export class HttpError extends Error {
  readonly status: ContentfulStatusCode;
  readonly code: string;
  readonly headers: Record<string, string>;

  constructor(status: ContentfulStatusCode, code: string, message: string, headers = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.headers = status === 401 ? { 'WWW-Authenticate': 'Bearer' } : headers;
  }
}

/** Without its `detail`, which has a service's or the system's own words. */
export function publicProblem({ code, args = {} }: Problem): { code: string; message: string } {
  const shown = Object.keys(args).map((key) => [
    key,
    PUBLIC_ARGUMENTS.includes(key) ? args[key] : (STAND_INS[key] ?? PRIVATE_PROBLEM),
  ]);
  const message = describe({ code, args: Object.fromEntries(shown) });
  if (message.includes(PRIVATE_PROBLEM)) return { code, message: PRIVATE_PROBLEM };
  // A stand-in may open the sentence, or follow its own "The".
  return { code, message: message.replace(/^the |^The the /, 'The ') };
}

export function toHttpError(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  const problem = toProblem(error);
  const { code, message } = publicProblem(problem);
  return new HttpError(STATUS_OF[problem.code] ?? 500, code, message);
}
