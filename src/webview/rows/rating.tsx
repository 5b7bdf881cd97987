import './rating.css';
import type { VNode } from 'preact';
import type { Rating, Ruling } from '../../engine/conversation/events.ts';
import { visible } from '../../engine/conversation/visible.ts';
import { clip } from '../text/format.ts';
import { t } from '../text/language.ts';
import { rich } from '../text/rich.ts';
import { levelName, splitReason } from '../text/risk.ts';

/** The whole command stands beside the reason, so a long part need not be repeated. */
const MAX_PART = 120;

export function RatingLine({
  id,
  rating: { level, reason },
}: {
  id?: string;
  rating: Rating;
}): VNode {
  const [before, code, after] = splitReason(reason);
  return (
    <p id={id} class="rating">
      <strong class={`level ${level}`}>{levelName(level)}</strong> {before}
      {code && <Code text={clip(code, MAX_PART)} />}
      {after}
    </p>
  );
}

export function Code({ text }: { text: string }): VNode {
  return (
    <code class="quoted" dir="ltr">
      {visible(text)}
    </code>
  );
}

/** Why a call was refused, or was let run. With `changed`, it is about the user's own command. */
export function RulingNote({ ruling, changed }: { ruling: Ruling; changed: boolean }): VNode {
  const { decision, rating } = ruling;
  return (
    <div class="ruling">
      <RatingLine rating={decision === 'refuse' ? { ...rating, level: 'refused' } : rating} />
      {decision === 'run' && !changed && <p class="aside">{whyUnasked(ruling)}</p>}
    </div>
  );
}

function whyUnasked({ by, rule, rating }: Ruling): VNode | string {
  if (rule) return rich('Allowed by your rule {0}.', <Code text={rule} />);
  if (by !== 'grant') return t('Needs no approval in {0} mode.', by);
  if (rating.reason.code === 'fetches') return t('You have agreed to this host.');
  return rating.level === 'low' ? t('You said to apply edits.') : t('You said to read as root.');
}
