import type { VNode } from 'preact';
import type { Row } from '../../engine/conversation/transcript.ts';

export function RecallRow(_: { row: Row & { kind: 'recall' } }): VNode {
  return <></>;
}
