// A conversation as a Markdown document: what the panel shows, without the model's reasoning.
import { auditWords } from '../audit/words.ts';
import type { Event, EventOf } from '../conversation/events.ts';
import { describe, type Problem } from '../conversation/messages.ts';
import { type CallRow, type Row, Transcript } from '../conversation/transcript.ts';
import type { Translate } from '../conversation/translate.ts';
import type { ListEntry } from '../store/listing.ts';
import { fenced, inertMarkdown, literal } from './inert.ts';
import type { Mask } from './parts.ts';

interface Wording {
  t: Translate;
  /** The log keeps what the model wrote as it is, and an export is made to be passed on. */
  mask: Mask;
}

function userBlocks(
  { text, attached = [], targets = [] }: EventOf<'user'>,
  { t, mask }: Wording,
): string[] {
  const list = (names: string[]): string => literal(mask(names.join(', ')));
  return [
    text && fenced(mask(text), 'text'),
    attached.length > 0 ? t('Attached: {0}', list(attached.map(({ label }) => label))) : '',
    targets.length > 0 ? t('Hosts: {0}', list(targets.map(({ name }) => name))) : '',
  ];
}

function quoted(blocks: string[]): string {
  return blocks.join('\n\n').replace(/^/gm, '> ');
}

function callBlocks({ call, rated, state, steps }: CallRow, wording: Wording): string[] {
  const { t, mask } = wording;
  const result = state.phase === 'ended' ? state.result : undefined;
  const ended = result && (result.cut ?? (result.success ? 'succeeded' : 'failed'));
  const outcome = auditWords(t)[ended ?? (state.phase === 'running' ? 'running' : 'waiting')];
  const facts = [outcome, ...(rated?.hosts ?? [])].join(', ');
  const blocks = [
    `**${literal(mask(call.name))}** (${literal(facts)})`,
    fenced(mask(rated?.target || call.arguments)),
  ];
  if (steps?.length) blocks.push(quoted(steps.flatMap((step) => callBlocks(step, wording))));
  if (steps && result?.success) blocks.push(inertMarkdown(mask(result.message)));
  else if (result?.data?.kind === 'edit') blocks.push(fenced(mask(result.data.patch), 'diff'));
  else if (result) blocks.push(fenced(mask(result.message)));
  return blocks;
}

function problemBlock(problem: Problem, { t, mask }: Wording): string {
  return `> ${literal(mask([describe(problem, t), problem.detail ?? ''].join(' ').trim()))}`;
}

function answerBlocks(row: Row, wording: Wording): string[] {
  const { t, mask } = wording;
  switch (row.kind) {
    case 'text':
      return [inertMarkdown(mask(row.text))];
    case 'call':
      return callBlocks(row, wording);
    case 'warning':
      return [problemBlock(row.problem, wording)];
    case 'ending':
      if (row.ending.reason === 'failed') return [problemBlock(row.ending.problem, wording)];
      return row.ending.reason === 'finished' ? [] : [`> ${t('The turn ended early.')}`];
    default:
      return [];
  }
}

export function toMarkdown(
  { title, updatedAt }: ListEntry,
  events: Event[],
  wording: Wording,
): string {
  const { t, mask } = wording;
  const messages = events.filter((event) => event.type === 'user').values();
  const time = new Date(updatedAt).toISOString().slice(0, 16).replace('T', ' ');
  const blocks = [`# ${literal(mask(title))}`, `${time} UTC`];
  let speaker = '';
  for (const row of new Transcript({ events, hasEarlier: false }).rows) {
    const message = row.kind === 'user' && messages.next().value;
    const said = message ? userBlocks(message, wording) : answerBlocks(row, wording);
    if (said.length === 0) continue;
    const next = message ? t('User') : 'Belay';
    if (next !== speaker) blocks.push(`## ${next}`);
    speaker = next;
    blocks.push(...said);
  }
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
