// Turns whatever a request ended with into a problem that names the cause.
import { errorText, type ProblemCode, rootCause } from '../conversation/messages.ts';
import { StallError } from '../http-fetch.ts';
import { ModelError } from './model.ts';
import { apiOf, type Connection, PROVIDERS } from './providers.ts';
import {
  FILTERED,
  NEEDS_RESPONSES,
  NO_BALANCE,
  NO_SUCH_MODEL,
  NO_TOOLS,
  OVERFLOW,
  TOKENS_A_MINUTE,
  WINDOWS,
  WRONG_AWS_CREDENTIALS,
  WRONG_KEY,
} from './wordings.ts';

const MAX_DETAIL = 500;
const UNTRUSTED_CERTIFICATE = /CERT|UNABLE_TO_VERIFY/;
const PASSING: ProblemCode[] = [
  'rate-limit',
  'service-error',
  'unreachable',
  'stalled',
  'cut-stream',
  'empty-reply',
];

export interface Attempt extends Connection {
  model?: string;
}

/** An error of either maker's SDK, with what the service said. */
interface Refusal extends Error {
  status?: number;
  code?: unknown;
  type?: unknown;
  error?: unknown;
  headers?: Headers;
}

/** Some services quote the key or token that they refuse, and Node a proxy's URL with its password. */
function withoutSecrets(detail: string, apiKey?: string): string {
  const keyless = apiKey ? detail.replaceAll(apiKey, '[key]') : detail;
  return keyless
    .replace(/:\/\/[^\s/]*@/g, '://')
    .replace(/(?<=x-amz-security-token:)\S+/gi, '[token]')
    .slice(0, MAX_DETAIL);
}

export function fault(
  code: ProblemCode,
  { provider, baseUrl, apiKey, model = '' }: Attempt,
  extra: { detail?: string; seconds?: number; limit?: number; afterMs?: number } = {},
): ModelError {
  const { host, origin, pathname } = new URL(baseUrl);
  const service = provider === 'compatible' ? host : PROVIDERS[provider].name;
  const { seconds, limit, afterMs } = extra;
  const args = {
    service,
    model,
    url: origin + pathname,
    ...(seconds && { seconds }),
    ...(limit && { limit }),
  };
  const detail = extra.detail && withoutSecrets(extra.detail, apiKey);
  return new ModelError({ code, args, detail }, PASSING.includes(code) ? { afterMs } : undefined);
}

function codeForStatus(status: number, text: string, attempt: Attempt): ProblemCode {
  if (TOKENS_A_MINUTE.test(text)) return 'rate-limit';
  if (status === 402 || NO_BALANCE.test(text)) return 'no-balance';
  if (status === 401 || WRONG_KEY.test(text)) return attempt.apiKey ? 'wrong-key' : 'no-key';
  if (WRONG_AWS_CREDENTIALS.test(text)) return 'aws-credentials';
  if (status === 407) return 'proxy-sign-in';
  if (status === 429) return 'rate-limit';
  if (status === 413 || OVERFLOW.test(text)) return 'overflow';
  if (FILTERED.test(text)) return 'filtered';
  if (NEEDS_RESPONSES.test(text)) return 'needs-responses';
  if (NO_TOOLS.test(text)) return 'no-tools';
  if (NO_SUCH_MODEL.test(text)) return 'unknown-model';
  if (status === 403) {
    return attempt.apiKey || apiOf(attempt) === 'bedrock' ? 'forbidden' : 'no-key';
  }
  if (status === 408 || status === 409 || status >= 500) return 'service-error';
  if (status === 404 || status === 405 || status < 400) return 'not-an-api';
  return 'bad-request';
}

function retryAfterMs({ headers, message }: Refusal): number | undefined {
  const [, amount, unit] = /(?:retry|try again) in ([\d.]+)(ms|s)\b/i.exec(message) ?? [];
  const after = headers?.get('retry-after') ?? '';
  const waits = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
    Number(amount) * (unit === 's' ? 1000 : 1),
  ];
  return waits.find((ms) => ms >= 0);
}

/** An error inside a stream comes after a 200. Its code or its type tells the real status. */
function statusInStream({ code, type }: Refusal): number {
  const kind = `${code} ${type}`;
  if (/rate_limit|throttling/.test(kind)) return 429;
  return Number(code) || (/invalid|validation/.test(kind) ? 400 : 500);
}

function windowIn(refusal: Refusal): number | undefined {
  const said = `${refusal.message} ${JSON.stringify(refusal.error)}`;
  return WINDOWS.map((pattern) => Number(pattern.exec(said)?.[1])).find(Boolean);
}

/** OpenRouter says "Provider returned error", and keeps the provider's own words apart. */
function messageOf({ message, error }: Refusal): string {
  const raw = (error as { metadata?: { raw?: unknown } } | undefined)?.metadata?.raw;
  return typeof raw === 'string' ? `${message}: ${raw}` : message;
}

function apiFault(refusal: Refusal, attempt: Attempt): ModelError {
  const { status = statusInStream(refusal) } = refusal;
  const message = messageOf(refusal);
  const code = codeForStatus(status, `${refusal.code} ${refusal.type} ${message}`, attempt);
  // A 413 is about bytes.
  const limit = code === 'overflow' && status !== 413 ? windowIn(refusal) : undefined;
  return fault(code, attempt, { detail: message, limit, afterMs: retryAfterMs(refusal) });
}

function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && Boolean((error as Refusal).status || (error as Refusal).error);
}

/** `begun` says that a response had started to arrive. */
export function explain(error: unknown, attempt: Attempt, begun: boolean): ModelError {
  if (error instanceof ModelError) return error;
  if (isRefusal(error)) return apiFault(error, attempt);

  const cause = rootCause(error);
  if (cause instanceof StallError) return fault('stalled', attempt, { seconds: cause.ms / 1000 });
  const detail = errorText(cause);
  if (begun) return fault('cut-stream', attempt, { detail });
  if (/AWS credentials/.test(errorText(error))) {
    return fault('aws-credentials', attempt, { detail });
  }
  if (cause instanceof SyntaxError) return fault('not-an-api', attempt, { detail });
  // `statusCode` is a proxy's answer to the request for a tunnel.
  const { code = '', statusCode } = cause as { code?: string; statusCode?: number };
  if (statusCode === 407) return fault('proxy-sign-in', attempt, { detail });
  return fault(UNTRUSTED_CERTIFICATE.test(code) ? 'certificate' : 'unreachable', attempt, {
    detail,
  });
}
