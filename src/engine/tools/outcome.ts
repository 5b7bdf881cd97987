import type { Cut, ToolResult } from '../conversation/events.ts';
import type { PendingCall } from '../conversation/progress.ts';

export type Outcome = ToolResult & { cut?: Cut; ms?: number };

export function failed(message: string, cut?: Cut): Outcome {
  return { success: false, message, cut };
}

export function interrupted({ hosts }: PendingCall): Outcome {
  const done = [...hosts].filter(([, state]) => state === 'succeeded').map(([host]) => host);
  const known = done.length > 0 ? ` It had succeeded on ${done.join(', ')}.` : '';
  return failed(
    `Interrupted while it ran, so its outcome is unknown.${known} Check before you repeat it.`,
    'interrupted',
  );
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
    signal.addEventListener('abort', abandon);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abandon));
  });
}
