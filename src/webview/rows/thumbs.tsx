import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { IconButton } from '../controls.tsx';
import { post } from '../host.ts';
import type { Thumb } from '../protocol/conversation.ts';
import { t } from '../text/language.ts';
import { FactsContext } from './facts.ts';

/** `turn` is the `seq` of its ending. A second press takes a thumb back. */
export function Thumbs({ turn }: { turn: number }): VNode | null {
  const given = useContext(FactsContext).thumbs[turn];
  if (given === undefined) return null;

  function button(thumb: Thumb, label: string): VNode {
    const isGiven = thumb === given;
    return (
      <IconButton
        icon={`thumbs${thumb}${isGiven ? '-filled' : ''}`}
        label={label}
        pressed={isGiven}
        onClick={() => post({ type: 'rate', turn, thumb: isGiven ? undefined : thumb })}
      />
    );
  }
  return (
    <>
      {button('up', t('This worked'))}
      {button('down', t('This did not work'))}
    </>
  );
}
