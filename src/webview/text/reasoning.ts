import type { Reasoning } from '../../engine/conversation/model-choice.ts';
import { t } from './language.ts';

export function reasoningName(reasoning: Reasoning): string {
  const names = {
    off: t('No reasoning'),
    on: t('Reasoning on'),
    low: t('Low effort'),
    medium: t('Medium effort'),
    high: t('High effort'),
  };
  return names[reasoning];
}
