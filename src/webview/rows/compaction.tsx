import './compaction.css';
import type { VNode } from 'preact';
import type { Compaction } from '../../engine/conversation/compaction.ts';
import type { Row } from '../../engine/conversation/transcript.ts';
import { Disclosure, Icon } from '../controls.tsx';
import { useKept } from '../kept.ts';
import { formatCount } from '../text/format.ts';
import { t } from '../text/language.ts';

function titleOf({ before, after, replaced, summary }: Compaction): string {
  const counts = [formatCount(before), formatCount(after)];
  if (summary?.failed) {
    return t('Shortened, as the model gave no summary: {0} → {1} tokens', ...counts);
  }
  if (summary) return t('Summed up: {0} → {1} tokens', ...counts);
  return replaced
    ? t('Moved output out of the context: {0} → {1} tokens', ...counts)
    : t('Nothing to compact yet.');
}

export function CompactionRow({ row }: { row: Row & { kind: 'compaction' } }): VNode {
  const [open, setOpen] = useKept(row.key, false);
  const { compaction } = row;
  if (!compaction?.summary) {
    return (
      <div class="notice">
        <Icon name="fold" />
        {compaction ? titleOf(compaction) : t('Summing up the conversation to make room…')}
      </div>
    );
  }
  return (
    <>
      <Disclosure open={open} onToggle={setOpen}>
        <Icon name="fold" />
        {titleOf(compaction)}
      </Disclosure>
      {open && <div class="verbatim">{compaction.summary.text}</div>}
    </>
  );
}
