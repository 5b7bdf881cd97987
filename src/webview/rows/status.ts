// The icon and the remark that say how far a call has got.
import type { Cut, EventOf } from '../../engine/conversation/events.ts';
import { DELEGATE } from '../../engine/conversation/nested.ts';
import type { CallRow } from '../../engine/conversation/transcript.ts';
import { formatDuration } from '../text/format.ts';
import { t } from '../text/language.ts';
import { isHeldForRules, isRefusedInPlanMode, waitsForForm } from './summary.ts';

export interface Status {
  icon: string;
  label: string;
  /** Shown at the end of the line. */
  remark?: string;
  /** Follows the remark, if the panel is wide enough. */
  time?: string;
}

const cuts = (): Record<Cut, string> => ({
  rejected: t('Rejected'),
  refused: t('Refused'),
  stopped: t('Stopped'),
  interrupted: t('Interrupted'),
});

function remarkOn(cut: Cut, row: CallRow): string | undefined {
  // A note under the line says why.
  if (isRefusedInPlanMode(row)) return undefined;
  if (row.form?.outcome === 'expired') return t('Expired');
  return row.form?.outcome === 'declined' ? t('Declined') : cuts()[cut];
}

export function statusOf(row: CallRow): Status {
  const { state } = row;
  // Only so many sub-agents run at once.
  const awaitsRoom = state.phase === 'running' && row.call.name === DELEGATE && !row.steps;
  if (state.phase === 'queued' || awaitsRoom) return { icon: 'circle-large', label: t('Queued') };
  if (waitsForForm(row)) return { icon: 'question', label: t('Waiting for your answer') };
  if (state.phase === 'waiting') return { icon: 'shield', label: t('Waiting for approval') };
  if (state.phase === 'running') return { icon: 'loading', label: t('Running') };
  return statusOfEnded(row, state.result);
}

function statusOfEnded(row: CallRow, result: EventOf<'result'>): Status {
  const { success, cut, ms, data, at, cachedAt } = result;
  if (isHeldForRules(row)) return { icon: 'law', label: t('Not done yet') };
  if (cut) return { icon: 'circle-slash', label: t('Not done'), remark: remarkOn(cut, row) };
  if (cachedAt !== undefined) {
    const age = formatDuration(Math.max(at - cachedAt, 1000));
    return { icon: 'history', label: t('Done'), remark: t('cached'), time: t('{0} old', age) };
  }
  // How long a person took to answer, or a server to start, is no measure of the call.
  if (success && (row.form || data?.kind === 'background')) {
    return { icon: 'check', label: t('Done') };
  }
  const remark = data?.kind === 'command' && data.exitCode ? t('exit {0}', data.exitCode) : '';
  const time = ms === undefined ? '' : formatDuration(ms);
  // A read counts as a success if any host has answered well.
  if (success && row.hosts?.some((host) => host.state !== 'succeeded')) {
    return { icon: 'warning', label: t('Failed on some hosts'), remark, time };
  }
  if (success && !remark) return { icon: 'check', label: t('Done'), time };
  return { icon: 'error', label: t('Failed'), remark, time };
}
