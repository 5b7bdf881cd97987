import type { Cut, ToolResult } from '../conversation/events.ts';

export type Outcome = ToolResult & { cut?: Cut; ms?: number };

export function failed(message: string, cut?: Cut): Outcome {
  return { success: false, message, cut };
}

export const INTERRUPTED = failed(
  'Interrupted while it ran, so its outcome is unknown. Check before you repeat it.',
  'interrupted',
);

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
