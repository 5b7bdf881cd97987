import type { VNode } from 'preact';
import { visible } from '../../engine/conversation/visible.ts';
import { isObject } from '../../engine/is-object.ts';
import { clip } from '../text/format.ts';
import { toText } from '../text/records.ts';

const MAX_ARGUMENT = 20_000;

/** With `exact`, it is what the user approves, so nothing is cut or scrolled out of sight. */
export function Arguments({ args, exact }: { args: unknown; exact?: boolean }): VNode | null {
  const entries = Object.entries(isObject(args) ? args : { arguments: args });
  if (entries.length === 0) return null;
  return (
    <dl class={`arguments ${exact ? 'exact' : ''}`} tabIndex={0}>
      {entries.map(([name, value]) => (
        <div key={name}>
          <dt>{visible(name)}</dt>
          <dd class="verbatim">{visible(clip(toText(value), exact ? Infinity : MAX_ARGUMENT))}</dd>
        </div>
      ))}
    </dl>
  );
}
