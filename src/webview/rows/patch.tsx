import './patch.css';
import type { VNode } from 'preact';
import { visible } from '../../engine/conversation/visible.ts';

const LINE_KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk' };

export function LineCounts({ added, removed }: { added: number; removed: number }): VNode {
  return (
    <span class="line-counts">
      <span class="added">+{added}</span> <span class="removed">−{removed}</span>
    </span>
  );
}

export function Patch({ patch }: { patch: string }): VNode {
  const lines = patch.replace(/\r?\n$/, '').split(/\r?\n/);
  return (
    <pre class="patch" tabIndex={0}>
      <code>
        {lines.map((line) => (
          <span class={LINE_KINDS[line.charAt(0)]}>{visible(line)}</span>
        ))}
      </code>
    </pre>
  );
}
