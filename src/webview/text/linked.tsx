import type { ComponentChildren, VNode } from 'preact';
import { visible } from '../../engine/conversation/visible.ts';
import { Link } from '../controls.tsx';
import { post } from '../host.ts';
import { type Source, splitAtFiles, type Target } from './targets.ts';

export function TargetLink(props: { target: Target; children: ComponentChildren }): VNode {
  const { target, children } = props;
  const title = visible(target.type === 'openLink' ? target.url : target.path);
  return (
    <Link title={title} onClick={() => post(target)}>
      {children}
    </Link>
  );
}

/** Plain text in which each `path:line` can be clicked. */
export function linkFiles(text: string, source: Source): ComponentChildren {
  return splitAtFiles(text, source).map((piece) =>
    typeof piece === 'string' ? piece : <TargetLink target={piece.target}>{piece.text}</TargetLink>,
  );
}
