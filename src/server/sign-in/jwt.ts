import { createRemoteJWKSet, errors, type JWTVerifyGetKey, jwtVerify } from 'jose';
import { errorText } from '../../engine/conversation/messages.ts';
import { isObject } from '../../engine/is-object.ts';
import type { Log } from '../../engine/ports.ts';
import { HttpError } from '../errors.ts';
import type { JwtSettings } from '../settings-schema.ts';
import { type Identify, requiredBearer } from './identity.ts';

const CLOCK_SKEW_SECONDS = 5;

/** Dots lead into a nested claim, but a name such as `https://example.com/roles` has them too. */
function claimAt(claims: unknown, path: string): unknown {
  if (!isObject(claims)) return undefined;
  if (Object.hasOwn(claims, path)) return claims[path];
  const outer = Object.keys(claims).find((name) => path.startsWith(`${name}.`));
  return outer && claimAt(claims[outer], path.slice(outer.length + 1));
}

/** Only a scope is split: a group named "former admins" must not give "admins". */
function valuesAt(claims: unknown, path: string): string[] {
  const values = [claimAt(claims, path)].flat().filter((each) => typeof each === 'string');
  return ['scope', 'scp'].includes(path) ? values.flatMap((each) => each.split(' ')) : values;
}

/** Keys that cannot be fetched are no fault of the token, and must not sign its user out. */
function remoteKeys(url: string, log: Log): JWTVerifyGetKey {
  const keys = createRemoteJWKSet(new URL(url));
  return (...args) =>
    keys(...args).catch((error: unknown) => {
      const { JWKSNoMatchingKey, JWKSMultipleMatchingKeys } = errors;
      if (error instanceof JWKSNoMatchingKey || error instanceof JWKSMultipleMatchingKeys) {
        throw error;
      }
      log.warn(`The keys at ${url} cannot be fetched: ${errorText(error)}`);
      throw new HttpError(503, 'no-keys', "The issuer's keys cannot be fetched. Try again.");
    });
}

function refusal(error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof errors.JWTExpired) {
    return new HttpError(401, 'token-expired', 'The token has expired.');
  }
  const why =
    error instanceof errors.JWTClaimValidationFailed
      ? `its "${error.claim}" is missing or wrong`
      : 'it is not signed by the issuer, with an algorithm that is allowed';
  return new HttpError(401, 'bad-token', `The token is refused: ${why}.`);
}

export function byJwt(settings: JwtSettings, log: Log): Identify {
  const { jwks, secret = '', issuer, audience, userClaim, roleClaims } = settings;
  const key: JWTVerifyGetKey = jwks ? remoteKeys(jwks, log) : () => Buffer.from(secret);
  const options = {
    issuer,
    audience,
    algorithms: settings.algorithms ?? (jwks ? ['RS256', 'ES256'] : ['HS256']),
    requiredClaims: ['exp'],
    clockTolerance: CLOCK_SKEW_SECONDS,
  };
  return async (request) => {
    const token = requiredBearer(request);
    const { payload } = await jwtVerify(token, key, options).catch((error: unknown) => {
      throw refusal(error);
    });
    const user = claimAt(payload, userClaim);
    // Two large numbers can be read as the same one.
    if (typeof user !== 'string' && !Number.isSafeInteger(user)) {
      throw new HttpError(401, 'bad-token', `The token is refused: it has no "${userClaim}".`);
    }
    return {
      user: String(user),
      values: roleClaims.flatMap((path) => valuesAt(payload, path)),
      token,
      expiresAt: (Number(payload.exp) + CLOCK_SKEW_SECONDS) * 1000,
    };
  };
}
