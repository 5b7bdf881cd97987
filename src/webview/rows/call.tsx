import './call.css';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { EventOf, FileChange, Image, ToolResult } from '../../engine/conversation/events.ts';
import type { CallRow, CallState } from '../../engine/conversation/transcript.ts';
import { visible } from '../../engine/conversation/visible.ts';
import { Disclosure, Icon, Link } from '../controls.tsx';
import { post } from '../host.ts';
import { useKept } from '../kept.ts';
import { imageUrl } from '../text/images.ts';
import { t } from '../text/language.ts';
import { linkFiles } from '../text/linked.tsx';
import { parseJson, parseRecords } from '../text/records.ts';
import { Approval } from './approval.tsx';
import { Arguments } from './arguments.tsx';
import { Background } from './background.tsx';
import { FormCard, PastFormView } from './form.tsx';
import { HostRows } from './hosts.tsx';
import { LiveOutput, Output, WholeOutput } from './output.tsx';
import { LineCounts, Patch } from './patch.tsx';
import { RulingNote } from './rating.tsx';
import { statusOf } from './status.ts';
import {
  argumentsOf,
  changedCommand,
  isHeldForRules,
  isRefusedInPlanMode,
  isUnchecked,
  requestOf,
  sourceOf,
  summaryOf,
} from './summary.ts';
import { RecordTable } from './table.tsx';

/** How an API's answer starts if neither its status nor a header has anything to tell. */
const PLAIN_OK = /^HTTP 200\n\n/;

/** The question of a sub-agent's step is on the card around it. */
export function CallCard({ row, isStep }: { row: CallRow; isStep?: boolean }): VNode {
  const { key, call, state, form } = row;
  // The result is what a trial is for.
  const isTrial = row.own === 'hand' && call.name !== 'ask_user';
  const [open, setOpen] = useKept(key, isTrial && state.phase === 'ended');
  const given = useMemo(() => parseJson(call.arguments) ?? call.arguments, [call]);
  const changed = changedCommand(row, given) !== undefined;
  const args = argumentsOf(row, given);
  const result = state.phase === 'ended' ? state.result : undefined;
  const output = state.phase === 'running' && state.output.trimEnd();
  const onHosts =
    row.hosts !== undefined || (call.name === 'ssh_execute' && state.phase === 'running');
  const started = call.name === 'run_command' && result?.data?.kind === 'background' && result.data;
  const wasBarred = row.rated?.decision === 'refuse' || isHeldForRules(row);
  const framed = open || output || onHosts || result?.images || state.phase === 'waiting';

  return (
    <div class={`call ${state.phase} ${framed ? 'framed' : ''}`}>
      <Disclosure open={open} onToggle={setOpen}>
        <Line row={row} args={args} />
      </Disclosure>
      {form && state.phase !== 'waiting' && <PastFormView form={form} result={result} />}
      <Notes row={row} open={open} changed={changed} />
      {started && <Background id={started.id} />}
      {open && <Details row={row} args={args} changed={changed} />}
      {open && !onHosts && !wasBarred && result && <Result row={row} result={result} />}
      {output && <LiveOutput text={output} />}
      {onHosts && <HostRows row={row} />}
      {result?.images && <Images images={result.images} />}
      {open && result?.output && <WholeOutput handle={result.output} />}
      {state.phase === 'waiting' && !isStep && (
        <Question key={state.approval.seq} approval={state.approval} />
      )}
    </div>
  );
}

/** What the user did about the call, or why it went otherwise than the model meant. */
function Notes({ row, open, changed }: { row: CallRow; open: boolean; changed: boolean }): VNode {
  const sentences = [
    changed && t('You changed this command.'),
    isRefusedInPlanMode(row) && t('Not done, since plan mode only reads.'),
    isHeldForRules(row) && t('Put off until the model has read the rules for this file.'),
    open && isUnchecked(row) && t('The agent did this by itself, outside Belay’s checks.'),
  ];
  return (
    <>
      {row.note && (
        <p class="call-note verbatim">
          {t('You:')} <span class="own-words">{row.note}</span>
        </p>
      )}
      {sentences.map((sentence) => sentence && <p class="call-note">{sentence}</p>)}
    </>
  );
}

function Line({ row, args }: { row: CallRow; args: unknown }): VNode {
  const { verb, subject, isPath, host } = summaryOf(row, args);
  const origin = host ?? sourceOf(row);
  const status = statusOf(row);
  const written = writtenBy(row.state);
  return (
    <>
      <Icon name={status.icon} label={status.label} />
      <span class="call-verb ellipsis">{verb}</span>
      <span class={`call-subject ellipsis ${isPath ? 'path' : ''}`} title={subject}>
        <bdi dir="ltr">{subject}</bdi>
      </span>
      {origin && <span class={`call-origin ellipsis ${host ? '' : 'source'}`}>{origin}</span>}
      {written && <LineCounts added={written.added} removed={written.removed} />}
      {isUnchecked(row) && <span class="call-remark unchecked">{t('unchecked')}</span>}
      {status.remark && <span class="call-remark">{status.remark}</span>}
      {status.time && <span class="call-remark time">{status.time}</span>}
    </>
  );
}

function Details({ row, args, changed }: { row: CallRow; args: unknown; changed: boolean }): VNode {
  const { state, rated } = row;
  const written = writtenBy(state);
  const isAsking = state.phase === 'waiting';
  const request = !isAsking && requestOf(row);
  return (
    <>
      {rated && !isAsking && !isRefusedInPlanMode(row) && !isHeldForRules(row) && (
        <RulingNote ruling={rated} changed={changed} />
      )}
      {request && <Output>{visible(`${request.join(' ')} (${row.call.name})`)}</Output>}
      {written ? <Written change={written} /> : <Arguments args={args} />}
    </>
  );
}

function Question({ approval }: { approval: EventOf<'approval'> }): VNode {
  const { proposal } = approval;
  if (proposal.kind === 'form') return <FormCard approval={approval} form={proposal} />;
  return <Approval approval={approval} />;
}

function writtenBy(state: CallState): FileChange | undefined {
  if (state.phase !== 'ended' || !state.result.success) return undefined;
  return state.result.data?.kind === 'edit' ? state.result.data : undefined;
}

function Written({ change }: { change: FileChange }): VNode {
  return (
    <>
      <p class="call-review">
        <Link role="button" onClick={() => post({ type: 'review', changes: [change] })}>
          {t('Review this edit')}
        </Link>
      </p>
      <Patch patch={change.patch} />
    </>
  );
}

function Images({ images }: { images: Image[] }): VNode {
  return (
    <div class="images">
      {images
        .map(imageUrl)
        .map((url, index) => url && <img src={url} alt={t('Image {0}', index + 1)} />)}
    </div>
  );
}

function Result({ row, result }: { row: CallRow; result: ToolResult }): VNode {
  const records = useMemo(() => parseRecords(outputOf(result).replace(PLAIN_OK, '')), [result]);
  // A host's paths name no file of this machine.
  const local = row.rated !== undefined && !row.rated.hosts;
  if (records) return <RecordTable id={row.key} records={records} local={local} />;
  const source = row.call.name === 'search_files' ? 'matches' : 'output';
  const text = result.cachedAt === undefined ? result.message : outputOf(result);
  return <Output>{local ? linkFiles(text, source) : text}</Output>;
}

/** Without the line that tells the model of the cache, or of the exit code of a success. */
function outputOf({ message, success, data, cachedAt }: ToolResult): string {
  if (cachedAt !== undefined) return message.slice(message.indexOf('\n') + 1);
  return success && data?.kind === 'command'
    ? message.slice(0, message.lastIndexOf('\n'))
    : message;
}
