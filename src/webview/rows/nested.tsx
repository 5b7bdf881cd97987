import './nested.css';
import type { VNode } from 'preact';
import { memo } from 'preact/compat';
import { useMemo } from 'preact/hooks';
import type { ToolResult } from '../../engine/conversation/events.ts';
import { taskOf } from '../../engine/conversation/nested.ts';
import type { CallRow } from '../../engine/conversation/transcript.ts';
import { visible } from '../../engine/conversation/visible.ts';
import { Disclosure, Icon, Link } from '../controls.tsx';
import { useKept } from '../kept.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { t } from '../text/language.ts';
import { Approval } from './approval.tsx';
import { CallCard } from './call.tsx';
import { statusOf } from './status.ts';

/** So that several sub-agents at work fit the panel. */
const LATEST_STEPS = 3;

const StepCard = memo(CallCard);

/** A `delegate` call whose sub-agent has begun. It shows its latest steps, and folds when done. */
export function NestedCard({ row, steps }: { row: CallRow; steps: CallRow[] }): VNode {
  const { key, call, state } = row;
  const result = state.phase === 'ended' ? state.result : undefined;
  const [chosen, setOpen] = useKept<boolean | undefined>(key, undefined);
  const open = chosen ?? !result;
  const task = useMemo(() => visible(taskOf(call)), [call]);
  const { icon, label, remark, time } = statusOf(row);
  const framed = open || state.phase === 'waiting';

  return (
    <div
      class={`call nested ${state.phase} ${framed ? 'framed' : ''}`}
      role="group"
      aria-label={t('Sub-agent')}
    >
      <Disclosure open={open} onToggle={setOpen}>
        <Icon name={icon} label={label} />
        <span class="call-verb">{t('Delegate')}</span>
        <span class={`nested-task ${open ? 'verbatim' : 'ellipsis'} ${chosen ? 'whole' : ''}`}>
          {task}
        </span>
        {remark && <span class="call-remark">{remark}</span>}
        {time && <span class="call-remark time">{time}</span>}
      </Disclosure>
      {open && steps.length > 0 && <Steps id={key} steps={steps} />}
      {state.phase === 'waiting' && <Approval key={state.approval.seq} approval={state.approval} />}
      {open && result && !result.cut && <Findings result={result} />}
    </div>
  );
}

function Steps({ id, steps }: { id: string; steps: CallRow[] }): VNode {
  const [all, setAll] = useKept(`all-${id}`, false);
  const isShown = (step: CallRow, index: number): boolean =>
    all ||
    index >= steps.length - LATEST_STEPS ||
    ['running', 'waiting'].includes(step.state.phase);
  return (
    <div class="nested-steps">
      {steps.length > LATEST_STEPS && (
        <p class="nested-more">
          <Link role="button" onClick={() => setAll(!all)}>
            {all ? t('Show only the latest steps') : t('Show all {0} steps', steps.length)}
          </Link>
        </p>
      )}
      <ol aria-label={t('Steps')}>
        {steps.filter(isShown).map((step) => (
          <li key={step.key}>
            <StepCard row={step} isStep />
          </li>
        ))}
      </ol>
    </div>
  );
}

function Findings({ result: { success, message } }: { result: ToolResult }): VNode {
  if (!success) return <p class="nested-findings verbatim">{message}</p>;
  return (
    <div class="nested-findings" role="group" aria-label={t('Findings')}>
      <Markdown text={message} streaming={false} />
    </div>
  );
}
