import './approval.css';
import type { VNode } from 'preact';
import type { Answer, EventOf, Proposal } from '../../engine/conversation/events.ts';
import { describe } from '../../engine/conversation/messages.ts';
import { visible } from '../../engine/conversation/visible.ts';
import { Button, Link, TextField } from '../controls.tsx';
import { post } from '../host.ts';
import { useKept } from '../kept.ts';
import { LineCounts, Patch } from './patch.tsx';

const APPROVE: Record<Proposal['kind'], string> = { command: 'Run', read: 'Allow', edit: 'Accept' };

/** Mirrors the prompt in VS Code's own UI. It goes when the log says that either was answered. */
export function Approval({ approval }: { approval: EventOf<'approval'> }): VNode {
  const { seq, call, rating, proposal } = approval;
  const [note, setNote] = useKept(`note-${call}`, '');
  const answer = (answer: Answer): void => post({ type: 'answer', approval: seq, answer });
  const reject = (): void => answer({ approved: false, note: note.trim() || undefined });

  return (
    <div class={`approval risk-${rating.level}`} role="group" aria-label="Approval">
      <p class="approval-reason">{visible(describe(rating.reason))}</p>
      <Proposed proposal={proposal} />
      <div class="actions">
        <Button onClick={() => answer({ approved: true })}>{APPROVE[proposal.kind]}</Button>
        <Button secondary onClick={reject}>
          Reject
        </Button>
        {proposal.kind === 'edit' && (
          <Button secondary onClick={() => post({ type: 'showProposal', approval: seq })}>
            Open Diff
          </Button>
        )}
      </div>
      <TextField
        label="Reject with a note"
        value={note}
        onInput={setNote}
        onEnter={() => note.trim() && reject()}
      />
      {proposal.kind === 'edit' && rating.level === 'low' && (
        <p class="approval-aside">
          Apply edits and let me review afterwards, for{' '}
          <Link role="button" onClick={() => answer({ approved: true, applyEdits: 'turn' })}>
            this turn
          </Link>{' '}
          or{' '}
          <Link
            role="button"
            onClick={() => answer({ approved: true, applyEdits: 'conversation' })}
          >
            this conversation
          </Link>
          .
        </p>
      )}
    </div>
  );
}

function Proposed({ proposal }: { proposal: Proposal }): VNode {
  switch (proposal.kind) {
    case 'command':
      return (
        <>
          <pre class="exact">{visible(proposal.command)}</pre>
          <p class="approval-aside verbatim">in {visible(proposal.cwd)}</p>
        </>
      );
    case 'read':
      return <pre class="exact">{visible(proposal.path)}</pre>;
    case 'edit':
      return (
        <>
          <p class="approval-aside verbatim" title={proposal.path}>
            {visible(proposal.label)}{' '}
            <LineCounts added={proposal.added} removed={proposal.removed} />
          </p>
          <Patch patch={proposal.patch} />
        </>
      );
  }
}
