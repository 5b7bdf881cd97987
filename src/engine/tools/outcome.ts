import {
  type Answer,
  type Cut,
  hostsIn,
  type Proposal,
  type Rating,
  type ToolResult,
} from '../conversation/events.ts';
import { FORM_MINUTES } from '../conversation/forms.ts';
import { accountOf } from '../conversation/hosts.ts';
import { describe } from '../conversation/messages.ts';
import type { PendingCall } from '../conversation/progress.ts';

export type Outcome = ToolResult & { cut?: Cut; ms?: number };

/** Why a turn's signal aborts when the turn is to stay open, for the next window. */
export const SHUTDOWN = new Error('The host is closing.');

export function failed(message: string, cut?: Cut): Outcome {
  return { success: false, message, cut };
}

function successesOf({ hosts }: PendingCall): string {
  const done = [...hosts].filter(([, state]) => state === 'succeeded').map(([host]) => host);
  return done.length > 0 ? ` It had succeeded on ${done.join(', ')}.` : '';
}

export function interrupted(call: PendingCall): Outcome {
  return failed(
    `Interrupted while it ran, so its outcome is unknown.${successesOf(call)} Check before you repeat it.`,
    'interrupted',
  );
}

/** For a call that had not started, or had paused after some of its hosts. */
export function notRun(call: PendingCall): Outcome {
  const what = call.hosts.size > 0 ? 'The rest was not run' : 'Not run';
  return failed(`${what}: the turn ended first.${successesOf(call)}`, 'stopped');
}

export function refusal({ reason }: Rating): Outcome {
  return failed(`Refused, and no approval can change that. ${describe(reason)}`, 'refused');
}

function whyUnanswered({ note, unattended, expired }: Answer): string {
  if (expired) return `The user did not answer within ${FORM_MINUTES} minutes.`;
  if (unattended) return 'Nobody is there to answer. Go on without it if you can.';
  return `The user declined to answer.${note ? ` They said: ${note}` : ''}`;
}

function whyRejected({ note, unattended }: Answer, { hosts, started }: PendingCall): string {
  if (unattended) return 'Declined: this needs approval, and nobody is there to give it.';
  const advice = note ? `They said: ${note}` : 'Do not try it another way. Ask what they want.';
  if (started) {
    return `A reload cut this call off, so its outcome is unknown. The user chose not to run it again. ${advice}`;
  }
  return `The user rejected ${hosts.size > 0 ? 'the rest' : 'this, so nothing was done'}. ${advice}`;
}

export function rejection(answer: Answer, call: PendingCall, proposal: Proposal): Outcome {
  if (proposal.kind === 'form') return failed(whyUnanswered(answer), 'rejected');
  const why = whyRejected(answer, call);
  if (call.hosts.size === 0) return failed(why, 'rejected');
  return failed(`${why}\n[Halted. ${accountOf(hostsIn(proposal) ?? [], call.hosts)}]`, 'rejected');
}

/** After Stop, a tool has this long to say how far it got. */
const GRACE_MS = 2_000;

/** Keeps a tool that ignores Stop from holding up the turn. */
export function unlessAbandoned<Result>(
  work: Promise<Result>,
  signal: AbortSignal,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abandon = (): unknown => setTimeout(reject, GRACE_MS, signal.reason).unref();
    signal.addEventListener('abort', abandon, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abandon));
  });
}
