// What a conversation has used: a short sign in the composer's bar, and the figures behind it.
import './usage.css';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ContextFill } from '../engine/conversation/context-fill.ts';
import { formatCost, tokensOf, type Usage } from '../engine/conversation/usage.ts';
import { pressed } from './keys.ts';
import { formatCount, formatNumber, formatShare } from './text/format.ts';
import { languageTag, t } from './text/language.ts';

const NEARLY_FULL = 0.8;

type Figure = [name: string, value: string];

function contextFigure({ used, size }: ContextFill): Figure[] {
  if (!used) return [];
  const value = size
    ? t('{0} of {1} ({2})', formatCount(used), formatCount(size), formatShare(used / size))
    : formatCount(used);
  return [[t('Context'), value]];
}

function figuresOf(usage: Usage, fill: ContextFill): Figure[] {
  const { input, output, cached, written } = usage;
  const figures: Figure[] = [
    ...contextFigure(fill),
    [t('Tokens sent'), formatNumber(input)],
    [t('Cache hits'), t('{0} ({1})', formatNumber(cached), formatShare(cached / (input || 1)))],
    [t('Cache writes'), written ? formatNumber(written) : ''],
    [t('Tokens received'), formatNumber(output)],
    [t('Cost'), formatCost(usage, languageTag())],
  ];
  return figures.filter(([, value]) => value);
}

export function UsageSign({ usage, fill }: { usage: Usage; fill: ContextFill }): VNode | null {
  const [dismissed, setDismissed] = useState(false);
  // Some services report no usage, which is not the same as none.
  if (tokensOf(usage) === 0) return null;
  const share = fill.used && fill.size ? Math.min(fill.used / fill.size, 1) : undefined;
  const cost = formatCost(usage, languageTag());
  return (
    <span
      class={dismissed ? 'usage dismissed' : 'usage'}
      role="group"
      tabIndex={0}
      aria-label={t('Usage')}
      aria-describedby="usage-figures"
      onKeyDown={(event) => pressed(event, 'Escape') && setDismissed(true)}
      onBlur={() => setDismissed(false)}
      onPointerEnter={() => setDismissed(false)}
    >
      {share !== undefined && <Gauge share={share} />}
      <span class="tokens">
        {formatCount(tokensOf(usage))}
        <span class="tokens-unit"> {t('tokens')}</span>
      </span>
      {cost && <span class="cost">{cost}</span>}
      <div id="usage-figures" role="tooltip">
        <dl>
          {figuresOf(usage, fill).map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      </div>
    </span>
  );
}

function Gauge({ share }: { share: number }): VNode {
  const ring = { cx: 7, cy: 7, r: 5.5, pathLength: 1 };
  return (
    <span class={share >= NEARLY_FULL ? 'gauge nearly-full' : 'gauge'}>
      <svg viewBox="0 0 14 14" aria-hidden="true">
        <circle {...ring} />
        <circle {...ring} stroke-dasharray={`${share} 1`} />
      </svg>
      <span class="share">{formatShare(share)}</span>
    </span>
  );
}
