// All that the parent's model gets of a sub-agent.
import type { Ending, Event } from '../conversation/events.ts';
import { lastAnswer } from '../conversation/last-answer.ts';
import { describe, toProblem } from '../conversation/messages.ts';
import { rejectionsIn } from '../conversation/rejections.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import type { Outputs } from '../store/outputs.ts';
import { CappedOutput } from '../tools/capped-output.ts';
import { failed, type Outcome, SHUTDOWN } from '../tools/outcome.ts';

const MAX_FINDINGS_BYTES = 8000;

const CAVEATS: Partial<Record<Ending['reason'], string>> = {
  'round-limit': '[The sub-agent used all its rounds, so this may be incomplete.]',
  budget: '[The conversation has used its budget, so this may be incomplete.]',
  'token-limit': '[Cut off at the output token limit.]',
  declined: '[A call needed an answer from the user, and got none.]',
};

export function findingsOf(
  reason: Ending['reason'],
  events: Event[],
  secrets: Secrets,
  outputs: Outputs,
): Outcome {
  const answer = lastAnswer(events).trim();
  // The sub-agent may not mention them, and its parent must not try the same.
  const rejections = rejectionsIn(events).map((line) => `[The user rejected ${line}]`);
  const caveats = secrets.mask([CAVEATS[reason] ?? [], rejections].flat().join('\n'));
  if (!answer) return failed(`The sub-agent ended without findings. ${caveats}`.trim());
  const capped = new CappedOutput(outputs);
  capped.write(secrets.mask(answer));
  return {
    success: true,
    message: `${capped.within(MAX_FINDINGS_BYTES).text}\n\n${caveats}`.trim(),
  };
}

/** `signal` is the parent's. */
export function failureOf(error: unknown, signal: AbortSignal): Outcome {
  if (signal.reason === SHUTDOWN) {
    return failed('A reload ended the sub-agent. Delegate again if it is needed.', 'interrupted');
  }
  if (signal.aborted) return failed('The sub-agent was stopped before it had findings.', 'stopped');
  const problem = toProblem(error);
  return failed(
    ['The sub-agent failed.', describe(problem), problem.detail].filter(Boolean).join(' '),
  );
}
