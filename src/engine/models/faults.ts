// Turns whatever a request ended with into a problem that names the cause.
import { APIError } from 'openai';
import { errorText, type ProblemCode } from '../conversation/messages.ts';
import { StallError } from './http-fetch.ts';
import { ModelError } from './model.ts';
import { type Connection, PROVIDERS } from './providers.ts';

const MAX_DETAIL = 500;
const OVERFLOW =
  /context_length_exceeded|exceeds? (the )?context|maximum context length|range of input length|exceeded model token limit|exceed_context_size|input token count|(prompt|input) is too long/i;
const NO_BALANCE =
  /insufficient[ _](quota|balance|credits)|exceeded_current_quota|arrearage|余额不足/i;
const NO_SUCH_MODEL =
  /model.{0,200}(not[ _](found|exist)|does not exist)|(invalid|unknown|not a valid|not found the) model|no endpoints found for/i;
const NO_TOOLS = /(not|that) support tool/i;
/** Gemini says this with a 400. */
const WRONG_KEY = /api key not valid/i;
const FILTERED = /content_filter|data_inspection_failed/i;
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

/** Some services quote the key that they refuse, and Node quotes a proxy's URL with its password. */
function withoutSecrets(detail: string, apiKey?: string): string {
  const keyless = apiKey ? detail.replaceAll(apiKey, '[key]') : detail;
  return keyless.replace(/:\/\/[^\s/]*@/g, '://').slice(0, MAX_DETAIL);
}

export function fault(
  code: ProblemCode,
  { provider, baseUrl, apiKey, model = '' }: Attempt,
  extra: { detail?: string; seconds?: number; afterMs?: number } = {},
): ModelError {
  const { host, origin, pathname } = new URL(baseUrl);
  const service = provider === 'compatible' ? host : PROVIDERS[provider].name;
  const { seconds, afterMs } = extra;
  const args = { service, model, url: origin + pathname, ...(seconds && { seconds }) };
  const detail = extra.detail && withoutSecrets(extra.detail, apiKey);
  return new ModelError({ code, args, detail }, PASSING.includes(code) ? { afterMs } : undefined);
}

function codeForStatus(status: number, text: string, attempt: Attempt): ProblemCode {
  if (status === 402 || NO_BALANCE.test(text)) return 'no-balance';
  if (status === 401 || WRONG_KEY.test(text)) return attempt.apiKey ? 'wrong-key' : 'no-key';
  if (status === 407) return 'proxy-sign-in';
  if (status === 429) return 'rate-limit';
  if (status === 413 || OVERFLOW.test(text)) return 'overflow';
  if (FILTERED.test(text)) return 'filtered';
  if (NO_TOOLS.test(text)) return 'no-tools';
  if (NO_SUCH_MODEL.test(text)) return 'unknown-model';
  if (status === 403) return attempt.apiKey ? 'forbidden' : 'no-key';
  if (status === 408 || status === 409 || status >= 500) return 'service-error';
  if (status === 404 || status === 405 || status < 400) return 'not-an-api';
  return 'bad-request';
}

function retryAfterMs(headers: Headers | undefined): number | undefined {
  const after = headers?.get('retry-after') ?? '';
  const waits = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now(),
  ];
  return waits.find((ms) => ms >= 0);
}

function apiFault(error: APIError, attempt: Attempt): ModelError {
  // An error inside a stream comes after a 200, with its real status as its code, if at all.
  const status = error.status ?? (Number(error.code) || 500);
  const code = codeForStatus(status, `${error.code} ${error.type} ${error.message}`, attempt);
  return fault(code, attempt, { detail: error.message, afterMs: retryAfterMs(error.headers) });
}

function rootCause(error: unknown): unknown {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

/** `begun` says that a response had started to arrive. */
export function explain(error: unknown, attempt: Attempt, begun: boolean): ModelError {
  if (error instanceof ModelError) return error;
  if (error instanceof APIError && (error.status || error.error)) return apiFault(error, attempt);

  const cause = rootCause(error);
  if (cause instanceof StallError) return fault('stalled', attempt, { seconds: cause.ms / 1000 });
  const detail = errorText(cause);
  if (begun) return fault('cut-stream', attempt, { detail });
  if (cause instanceof SyntaxError) return fault('not-an-api', attempt, { detail });
  // `statusCode` is a proxy's answer to the request for a tunnel.
  const { code = '', statusCode } = cause as { code?: string; statusCode?: number };
  if (statusCode === 407) return fault('proxy-sign-in', attempt, { detail });
  return fault(UNTRUSTED_CERTIFICATE.test(code) ? 'certificate' : 'unreachable', attempt, {
    detail,
  });
}
