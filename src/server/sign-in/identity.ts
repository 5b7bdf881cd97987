import type { IncomingMessage } from 'node:http';
import { HttpError } from '../errors.ts';

/** Who has sent a request. */
export interface Identity {
  user: string;
  /** The values that roles are given by. */
  values: string[];
  /** For the APIs that have `forwardToken`. */
  token?: string;
  /** In milliseconds. */
  expiresAt?: number;
}

/** Throws an `HttpError` unless the request proves who sent it. */
export type Identify = (request: IncomingMessage) => Identity | Promise<Identity>;

export function bearerOf({ headers }: IncomingMessage): string | undefined {
  return /^bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
}

export function requiredBearer(request: IncomingMessage): string {
  const token = bearerOf(request);
  if (token) return token;
  throw new HttpError(401, 'no-token', 'Send a token as "Authorization: Bearer TOKEN".');
}
