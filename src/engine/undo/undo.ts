// Takes back what Belay has done to files. All that it needs is in the log and its attachments.
import type { Agent } from '../agent/agent.ts';
import { differs, sumUp } from '../conversation/changed-files.ts';
import { withAnySignal } from '../signals.ts';
import { Attachments } from '../store/attachments.ts';
import type { Store } from '../store/store.ts';
import { betweenTurns } from './between-turns.ts';
import { withFilesListed } from './drafts.ts';
import { LEDGER_EVENTS } from './ledger.ts';
import { homeOf } from './on-disk.ts';
import { isSuccess, UndoRun } from './run.ts';
import { type Job, select } from './selection.ts';
import type { FileOutcome, UndoPreview, UndoReport, UndoSpan } from './types.ts';
import { undoneBy } from './undone.ts';

export interface UndoParts extends Pick<Agent, 'home' | 'hosts' | 'ports' | 'secrets'> {
  store: Store;
  closing: AbortSignal;
}

/** Looks at the log alone, so it does not know of conflicts. */
export async function previewUndo(
  { store }: UndoParts,
  id: string,
  span: UndoSpan,
): Promise<UndoPreview> {
  const { jobs, lasting } = select(await store.eventsOfTypes(id, LEDGER_EVENTS), span);
  const files = jobs.map(({ steps }) => steps).filter(differs);
  return { files: files.map(sumUp), lasting };
}

function localPaths(jobs: Job[]): string[] {
  const local = jobs.filter(({ steps }) => !steps[0]?.host);
  return local.flatMap((job) => [job.at, homeOf(job)].flatMap((file) => file?.path ?? []));
}

export function undo(
  { home, hosts, ports, secrets, store, closing }: UndoParts,
  id: string,
  span: UndoSpan,
  stop?: AbortSignal,
): Promise<UndoReport> {
  return betweenTurns(store, id, async (note, lost) => {
    const selection = select(await store.eventsOfTypes(id, LEDGER_EVENTS), span);
    const { jobs, finished, lasting } = selection;
    const attachments = new Attachments(home, id);
    const { files, log } = ports;
    const parts = { hosts, files, log, workspace: ports.folders(), attachments };
    const outcomes = await withAnySignal([closing, lost, stop], (signal) => {
      const run = new UndoRun(selection, { ...parts, signal });
      return withFilesListed(attachments, localPaths(jobs), () => run.run());
    });
    const undone = undoneBy(outcomes, lasting.length > 0);
    if (undone) await note({ type: 'undone', ...undone, note: secrets.mask(undone.note) });

    const now = jobs.flatMap((job): FileOutcome | [] => {
      const outcome = outcomes.get(job)!;
      const isNews = differs(job.steps) || !isSuccess(outcome);
      return isNews ? { ...sumUp(job.steps), ...outcome } : [];
    });
    const earlier = finished
      .filter(differs)
      .map((steps): FileOutcome => ({ ...sumUp(steps), outcome: 'already' }));
    return { files: [...now, ...earlier], lasting };
  });
}
