import type { VNode } from 'preact';
import { useContext, useEffect, useMemo } from 'preact/hooks';
import { changesByFile } from '../../engine/conversation/changed-files.ts';
import type { Ending } from '../../engine/conversation/events.ts';
import type { EndingRow } from '../../engine/conversation/transcript.ts';
import { Button, Icon, IconButton } from '../controls.tsx';
import { postAndCompose } from '../focus.ts';
import { post } from '../host.ts';
import { expectAnswer, loadEarlier } from '../state/conversation.ts';
import { t } from '../text/language.ts';
import { Changes } from './changes.tsx';
import { IdleContext } from './facts.ts';
import { ProblemCard } from './problem.tsx';
import { Thumbs } from './thumbs.tsx';

const cutShort = (): Record<Exclude<Ending['reason'], 'finished' | 'failed'>, string> => ({
  stopped: t('Stopped.'),
  interrupted: t('Interrupted before it finished.'),
  'round-limit': t('Paused at the limit of rounds for one turn.'),
  budget: t('This conversation has used its budget. Continue with the same amount again?'),
  'token-limit': t('The answer reached the output limit of the model.'),
  declined: t('A step needed approval, and there was nobody to ask.'),
});

export function TurnEnding({ row, last }: { row: EndingRow; last: boolean }): VNode {
  // A review must hold all of the turn's files, so its earlier pages are fetched first.
  useEffect(() => {
    if (row.partial) loadEarlier();
  }, [row]);
  const files = useMemo(() => (row.partial ? [] : changesByFile(row.changes)), [row]);
  return (
    <>
      {files.length > 0 && <Changes row={row} files={files} last={last} />}
      <Outcome ending={row.ending} last={last} />
      {!row.byHand && <WaysOn row={row} last={last} />}
    </>
  );
}

function Outcome({ ending, last }: { ending: Ending; last: boolean }): VNode | null {
  if (ending.reason === 'finished') return null;
  if (ending.reason === 'failed') {
    return <ProblemCard problem={ending.problem} live={last} resumable />;
  }
  return (
    <div class="turn-line">
      <div class="notice">
        <Icon name="debug-pause" />
        {cutShort()[ending.reason]}
      </div>
      {last && (
        <Button onClick={() => postAndCompose({ type: 'continue' })}>{t('Continue')}</Button>
      )}
    </div>
  );
}

function carryOutPlan(): void {
  postAndCompose({ type: 'carryOutPlan' });
  expectAnswer();
}

function WaysOn({ row: { seq, ending }, last }: { row: EndingRow; last: boolean }): VNode {
  const idle = useContext(IdleContext);
  const planned = last && ending.reason === 'finished' && ending.planned;
  return (
    <div class="ways-on">
      {planned && <Button onClick={carryOutPlan}>{t('Carry out the plan')}</Button>}
      <span class={`${last ? '' : 'quiet'} ${idle ? '' : 'away'}`}>
        {last && (
          <IconButton
            icon="refresh"
            label={t('Retry')}
            onClick={() => postAndCompose({ type: 'retry' })}
          />
        )}
        <IconButton
          icon="repo-forked"
          label={t('Fork from here')}
          onClick={() => post({ type: 'fork', turn: seq })}
        />
        <Thumbs turn={seq} />
      </span>
    </div>
  );
}
