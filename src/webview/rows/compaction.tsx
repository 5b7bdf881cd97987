import type { VNode } from 'preact';
import type { Row } from '../../engine/conversation/transcript.ts';

export function CompactionRow(_: { row: Row & { kind: 'compaction' } }): VNode {
  return <></>;
}
