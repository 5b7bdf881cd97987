// Tells an agent's failures apart. ACP has a code for sign-in alone, so the rest goes by its words.
import { MessageTooLargeError, RequestError } from '@agentclientprotocol/sdk';
import type { Problem, ProblemCode } from '../conversation/messages.ts';
import type { OutsideAgent } from './presets.ts';

const SIGN_IN_NEEDED = -32_000;
const MAX_DETAIL = 1000;
const OUT_OF_QUOTA = [
  /quota/,
  /insufficient.(balance|credit|funds)/,
  /credit balance/,
  /(usage|rate|monthly).limit/,
  /resource.exhausted/,
  /余额不足|欠费/,
];
const NOT_SIGNED_IN = [
  /not (logged|signed) in/,
  /please (log|sign) ?in/,
  /unauthori[sz]ed/,
  /authentication (is )?(required|failed)/,
  /(invalid|incorrect|missing|no) api.key/,
  /api.key (is )?(missing|not valid)/,
];

function problem(agent: OutsideAgent, code: ProblemCode, detail?: string): Problem {
  const args = { agent: agent.title, command: agent.signIn ?? agent.command };
  return { code, args, detail };
}

function codeIn(words: string): ProblemCode | undefined {
  const says = (phrase: RegExp): boolean => phrase.test(words.toLowerCase());
  if (OUT_OF_QUOTA.some(says)) return 'agent-quota';
  return NOT_SIGNED_IN.some(says) ? 'agent-sign-in' : undefined;
}

/** `lastWords` are the end of its standard error. Some agents exit when nobody is signed in. */
export function problemOfExit(agent: OutsideAgent, exit: Error, lastWords: string): Problem {
  const words = lastWords.trim().slice(-MAX_DETAIL);
  // An older line may tell of something that it got over.
  const code = codeIn(words.split('\n').slice(-3).join('\n')) ?? 'agent-crashed';
  return problem(agent, code, `${exit.message}\n${words}`.trim());
}

/** Undefined if the error only says that the connection is gone. */
export function problemOfError(
  agent: OutsideAgent,
  error: unknown,
  mask: (text: string) => string,
): Problem | undefined {
  if (error instanceof MessageTooLargeError) return problem(agent, 'agent-flood');
  if (!(error instanceof RequestError)) return undefined;
  const data = typeof error.data === 'string' ? error.data : JSON.stringify(error.data ?? {});
  const words = mask(`${error.message} ${data === '{}' ? '' : data}`).trim();
  const code = error.code === SIGN_IN_NEEDED ? 'agent-sign-in' : codeIn(words);
  // Its data is for programs, and shown only where the message says nothing.
  const detail = /^Internal error\W*$/.test(error.message) ? words : mask(error.message);
  return problem(agent, code ?? 'agent-failed', detail.slice(0, MAX_DETAIL));
}
