import './rating.css';
import type { VNode } from 'preact';
import type { Rating, Ruling } from '../../engine/conversation/events.ts';
import { visible } from '../../engine/conversation/visible.ts';
import { clip } from '../text/format.ts';
import { LEVEL_NAMES, splitReason } from '../text/risk.ts';

/** The whole command stands beside the reason, so a long part need not be repeated. */
const MAX_PART = 120;

export function RatingLine({ rating: { level, reason } }: { rating: Rating }): VNode {
  const [before, code, after] = splitReason(reason);
  return (
    <p class="rating">
      <strong class={`level ${level}`}>{LEVEL_NAMES[level]}</strong> {before}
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
      {decision === 'run' && !changed && <Unasked ruling={ruling} />}
    </div>
  );
}

function Unasked({ ruling: { by, rule, rating } }: { ruling: Ruling }): VNode {
  if (rule) {
    return (
      <p class="aside">
        Allowed by your rule <Code text={rule} />.
      </p>
    );
  }
  const granted = rating.level === 'low' ? 'apply edits' : 'read as root';
  const why = by === 'grant' ? `You said to ${granted}.` : `Needs no approval in ${by} mode.`;
  return <p class="aside">{why}</p>;
}
