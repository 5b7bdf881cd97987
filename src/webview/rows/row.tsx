import './row.css';
import type { VNode } from 'preact';
import { memo } from 'preact/compat';
import { useErrorBoundary } from 'preact/hooks';
import { toProblem } from '../../engine/conversation/messages.ts';
import type { Row, StreamRow } from '../../engine/conversation/transcript.ts';
import { visible } from '../../engine/conversation/visible.ts';
import { Disclosure, Icon } from '../controls.tsx';
import { useKept } from '../kept.ts';
import { Markdown } from '../markdown/markdown.tsx';
import { t } from '../text/language.ts';
import { CallCard } from './call.tsx';
import { CompactionRow } from './compaction.tsx';
import { TurnEnding } from './ending.tsx';
import { NestedCard } from './nested.tsx';
import { Output } from './output.tsx';
import { ProblemCard, RetryNotice, Warning } from './problem.tsx';
import { RecallRow } from './recall.tsx';
import { isChecklistUpdate } from './summary.ts';
import { UserMessage } from './user.tsx';

interface RowProps {
  row: Row;
  /** Nothing follows and nothing runs, so the row may offer to go on. */
  last: boolean;
}

export const RowView = memo(({ row, last }: RowProps): VNode | null => {
  // One row that cannot be drawn, such as Markdown nested thousands deep, must not take the rest.
  const [error] = useErrorBoundary();
  if (row.kind === 'call' && isChecklistUpdate(row)) return null;
  return (
    <div class={`row row-${row.kind}`}>
      {error ? <Undrawn row={row} error={error} /> : <Content row={row} last={last} />}
    </div>
  );
});

function Content({ row, last }: RowProps): VNode {
  switch (row.kind) {
    case 'user':
      return <UserMessage row={row} />;
    case 'context':
      return <Context row={row} />;
    case 'text':
      if (row.json) return <JsonAnswer row={row} />;
      return <Markdown text={row.text} streaming={row.streaming} />;
    case 'reasoning':
      return <Reasoning row={row} />;
    case 'call':
      return row.steps ? <NestedCard row={row} steps={row.steps} /> : <CallCard row={row} />;
    case 'recall':
      return <RecallRow row={row} />;
    case 'compaction':
      return <CompactionRow row={row} />;
    case 'retry':
      return <RetryNotice retry={row.retry} />;
    case 'warning':
      return <Warning problem={row.problem} />;
    case 'ending':
      return <TurnEnding row={row} last={last} />;
  }
}

function Undrawn({ row, error }: { row: Row; error: unknown }): VNode {
  if ('text' in row) return <div class="verbatim">{row.text}</div>;
  return <ProblemCard problem={toProblem(error)} />;
}

/** What a mention in the user's message has added to it. */
function Context({ row }: { row: Row & { kind: 'context' } }): VNode {
  const [open, setOpen] = useKept(row.key, false);
  return (
    <>
      <Disclosure open={open} onToggle={setOpen}>
        <Icon name="attach" />
        <span class="ellipsis" title={row.label}>
          {row.isNode ? t('The node as it was sent') : visible(row.label)}
        </span>
      </Disclosure>
      {open && <Output>{row.text}</Output>}
    </>
  );
}

/** What counts is the edit that Belay makes of it, so it starts folded. */
function JsonAnswer({ row }: { row: StreamRow }): VNode {
  const [open, setOpen] = useKept(row.key, false);
  return (
    <div class="json-answer">
      <Disclosure open={open} onToggle={setOpen}>
        <Icon name="json" />
        {row.streaming ? t('Writing JSON…') : t('The model’s answer')}
      </Disclosure>
      {open && <Output>{row.text}</Output>}
    </div>
  );
}

function Reasoning({ row }: { row: StreamRow }): VNode {
  const [open, setOpen] = useKept(row.key, false);
  return (
    <>
      <Disclosure open={open} onToggle={setOpen}>
        <Icon name="lightbulb" />
        {row.streaming ? t('Thinking…') : t('Reasoning')}
      </Disclosure>
      {open && <Markdown text={row.text} streaming={row.streaming} />}
    </>
  );
}
