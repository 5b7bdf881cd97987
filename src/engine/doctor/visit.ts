// What all checks share: the time limit, the wording of faults, and the mask on what they say.
import { describe, errorText, ProblemError, remedyFor } from '../conversation/messages.ts';
import { untranslated } from '../conversation/translate.ts';
import { anySignal } from '../signals.ts';
import { unlessAborted } from '../waiting.ts';
import type { Finding, Verdict, Visit } from './finding.ts';

/** A local model that has to be loaded first can take most of this. */
const LIMIT_SECONDS = 60;

export interface VisitOptions {
  /** Called for each as soon as it is ready. */
  onFinding(finding: Finding): void;
  translate?(english: string): string;
  signal?: AbortSignal;
  seconds?: number;
}

export function startVisit(
  { onFinding, translate = (english) => english, seconds = LIMIT_SECONDS, ...given }: VisitOptions,
  findings: Finding[],
  mask: (text: string) => string,
): Visit {
  const timeout = AbortSignal.timeout(seconds * 1000);
  const signal = anySignal([given.signal, timeout]);
  const t: Visit['t'] = (english, ...args) => untranslated(translate(english), ...args);

  const verdictOn: Visit['verdictOn'] = (problem) => ({
    status: 'failed',
    text: [describe(problem, translate), problem.detail].filter(Boolean).join(' '),
    fix: remedyFor(problem),
  });

  function failure(error: unknown): Verdict {
    if (timeout.aborted) {
      const text = t(
        'No answer within {0} s. See whether it is stuck or still starting, and check again.',
        seconds,
      );
      return { status: 'failed', text };
    }
    if (error instanceof ProblemError) return verdictOn(error.problem);
    return { status: 'failed', text: errorText(error) };
  }

  function report({ name, text, ...rest }: Finding): void {
    if (given.signal?.aborted) return;
    const finding = { ...rest, name: name && mask(name), text: mask(text) };
    findings.push(finding);
    onFinding(finding);
  }

  const check: Visit['check'] = async (subject, work) => {
    const verdict = await unlessAborted(work(), signal).catch(failure);
    if (verdict) report({ ...subject, ...verdict });
  };

  return { t, signal, verdictOn, report, check };
}
