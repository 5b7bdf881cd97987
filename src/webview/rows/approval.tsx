import './approval.css';
import type { VNode } from 'preact';
import { useId, useRef } from 'preact/hooks';
import {
  type EventOf,
  hostsIn,
  type Proposal,
  targetOf,
} from '../../engine/conversation/events.ts';
import { listOf } from '../../engine/conversation/changes.ts';
import { visible, visibleLine } from '../../engine/conversation/visible.ts';
import { Button, Link, TextField } from '../controls.tsx';
import { postAndCompose } from '../focus.ts';
import { post } from '../host.ts';
import { useKept } from '../kept.ts';
import type { Choice } from '../protocol/conversation.ts';
import { t } from '../text/language.ts';
import { isEditable, offersApplyEdits, verbOf } from '../text/proposals.ts';
import { parseJson } from '../text/records.ts';
import { rich, richList } from '../text/rich.ts';
import { Arguments } from './arguments.tsx';
import { CommandField } from './command-field.tsx';
import { HostNames } from './hosts.tsx';
import { LineCounts, Patch } from './patch.tsx';
import { Code, RatingLine } from './rating.tsx';

type Approve = (more?: Partial<Choice>) => void;

/** Mirrors the prompt in VS Code's own UI. It goes when the log says that either was answered. */
export function Approval({ approval }: { approval: EventOf<'approval'> }): VNode {
  const { seq, call, rating, proposal, patterns, offersRoot } = approval;
  const [note, setNote] = useKept(`note-${call}`, '');
  const [command, setCommand] = useKept<string | undefined>(`command-${seq}`, undefined);
  const editedHere = useRef(false);
  const actions = useRef<HTMLDivElement>(null);
  const ratingId = useId();
  const editing = command !== undefined;

  const answer = (choice: Choice): void =>
    postAndCompose({ type: 'answer', approval: seq, choice });
  const approve: Approve = (more) => answer({ approved: true, command, ...more });
  const reject = (): void => answer({ approved: false, note: note.trim() || undefined });

  function edit(text: string | undefined): void {
    editedHere.current = true;
    setCommand(text);
    post({ type: 'editing', approval: seq, editing: text !== undefined });
  }

  function giveUpEditing(): void {
    // The field goes, so the focus returns to the button that opened it.
    actions.current?.querySelector<HTMLElement>(':scope > :last-child')?.focus();
    edit(undefined);
  }

  return (
    <div class="approval" role="group" aria-label={t('Approval')} aria-describedby={ratingId}>
      <RatingLine id={ratingId} rating={rating} />
      {editing ? (
        <CommandField
          value={command}
          takesFocus={editedHere.current}
          onInput={setCommand}
          onEscape={giveUpEditing}
        />
      ) : (
        <Proposed proposal={proposal} />
      )}
      <Place proposal={proposal} />
      <div ref={actions} class="actions">
        <Button disabled={command?.trim() === ''} onClick={approve}>
          {verbOf(proposal)}
          {rating.level === 'critical' && '…'}
        </Button>
        <Button secondary onClick={reject}>
          {t('Reject')}
        </Button>
        {isEditable(proposal) && (
          <Button secondary onClick={() => edit(editing ? undefined : proposal.command)}>
            {editing ? t('Revert') : t('Edit')}
          </Button>
        )}
        {proposal.kind === 'edit' && (
          <Button secondary onClick={() => post({ type: 'showProposal', approval: seq })}>
            {t('Open Diff')}
          </Button>
        )}
      </div>
      <TextField
        label={t('Reject with a note')}
        value={note}
        onInput={setNote}
        onEnter={() => note.trim() && reject()}
      />
      {editing && <p class="aside">{t('Your version is rated again before it runs.')}</p>}
      {!editing && patterns && (
        <Grants approve={approve} sentence={(grant) => alwaysAllow(grant, patterns)} />
      )}
      {!editing && offersRoot && (
        <Grants approve={approve} sentence={(grant) => readAsRoot(grant, verbOf(proposal))} />
      )}
      {offersApplyEdits(approval) && <Grants approve={approve} sentence={applyEdits} />}
    </div>
  );
}

function Proposed({ proposal }: { proposal: Proposal }): VNode {
  if (proposal.kind === 'call') {
    return (
      <>
        <p class="verbatim">
          {rich('{0} of {1}', <Code text={proposal.tool} />, visible(proposal.source))}
        </p>
        {proposal.request && <pre class="exact">{visible(proposal.request)}</pre>}
        <Arguments args={parseJson(proposal.arguments) ?? proposal.arguments} exact />
      </>
    );
  }
  if ('entries' in proposal) return <pre class="exact">{visible(listOf(proposal))}</pre>;
  if (proposal.kind === 'read') return <pre class="exact">{visibleLine(proposal.path)}</pre>;
  if (proposal.kind !== 'edit') return <pre class="exact">{visible(targetOf(proposal))}</pre>;
  return (
    <>
      <p class="aside verbatim" title={visible(proposal.path)}>
        {visibleLine(proposal.label)}{' '}
        <LineCounts added={proposal.added} removed={proposal.removed} />
      </p>
      <Patch patch={proposal.patch} />
      {proposal.abridged && (
        <p class="place">{t('This is not all of the change. See the diff before you accept.')}</p>
      )}
    </>
  );
}

function Place({ proposal }: { proposal: Proposal }): VNode | null {
  const hosts = proposal.kind !== 'edit' && hostsIn(proposal);
  const command = proposal.kind === 'command' ? proposal : undefined;
  if (command?.background) {
    return (
      <p class="place verbatim">
        {t('Keeps running in the background, in {0}', visibleLine(command.cwd))}
      </p>
    );
  }
  if (!hosts) {
    return command ? <p class="aside verbatim">{t('in {0}', visibleLine(command.cwd))}</p> : null;
  }
  const names = <HostNames hosts={hosts} />;
  const where = hosts.length > 1 ? rich('{0} hosts: {1}', hosts.length, names) : names;
  return (
    <p class="place">
      {command?.triedOn
        ? rich('It succeeded on {0}. Continue on {1}', visible(command.triedOn), where)
        : rich('On {0}', where)}
    </p>
  );
}

/** A link that approves, and grants something more. */
type Grant = (more: Partial<Choice>, label: string) => VNode;

/** A sentence with such links. A screen reader hears all of it with each. */
function Grants(props: { approve: Approve; sentence: (grant: Grant) => VNode }): VNode {
  const id = useId();
  const grant: Grant = (more, label) => (
    <Link role="button" within={id} onClick={() => props.approve(more)}>
      {label}
    </Link>
  );
  return (
    <p id={id} class="aside grants">
      {props.sentence(grant)}
    </p>
  );
}

function readAsRoot(grant: Grant, verb: string): VNode {
  const link = grant({ readAsRoot: true }, t('read as root'));
  return rich('{0}, and {1} on these hosts in this conversation.', verb, link);
}

function alwaysAllow(grant: Grant, patterns: string[]): VNode {
  return rich(
    'Run, and always allow {0} in {1} or {2}.',
    richList(patterns, (pattern) => <Code text={pattern} />),
    grant({ allow: 'conversation' }, t('this conversation')),
    grant({ allow: 'workspace' }, t('this workspace')),
  );
}

function applyEdits(grant: Grant): VNode {
  return rich(
    'Apply edits and let me review afterwards, for {0} or {1}.',
    grant({ applyEdits: 'turn' }, t('this turn')),
    grant({ applyEdits: 'conversation' }, t('this conversation')),
  );
}
