// What each side is told of the other: an agent's prompt, and the note for Belay's model after it.
import type { ContentBlock } from '@agentclientprotocol/sdk';
import { auditOf } from '../conversation/audit.ts';
import { type Event, isInTurn } from '../conversation/events.ts';
import { contextOf, noteOf } from '../conversation/exchanges.ts';
import { hostsOf } from '../conversation/hosts.ts';
import { MODE_NOTES } from '../conversation/request.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import { heardRounds } from './rounds.ts';

/** From the end of what the agent has missed. */
const MAX_MISSED_CHARACTERS = 100_000;
const MAX_ATTACHED_CHARACTERS = 2000;
const MAX_LISTED_CALLS = 50;
const MAX_TARGET_CHARACTERS = 200;
const MISSED =
  'This conversation has a part that you have not seen, which follows. ' +
  'It is for you to know, and not to do again.';

const text = (words: string): ContentBlock => ({ type: 'text', text: words.toWellFormed() });

function callLines(events: Event[]): string[] {
  return auditOf('', events)
    .flatMap(({ entries }) => entries)
    .map(({ tool, target, hosts, outcome }) => {
      const where = hosts ? ` on ${hosts}` : '';
      return `[${tool}${where}: ${target.slice(0, MAX_TARGET_CHARACTERS)} (${outcome})]`;
    });
}

/** Undefined if the agent made no call. */
export function noteOnCalls(agent: string, events: Event[]): string | undefined {
  const lines = callLines(events).slice(-MAX_LISTED_CALLS);
  if (lines.length === 0) return undefined;
  const opening = `The last answer was by another agent, ${agent}. It ended with these calls:`;
  return [opening, ...lines].join('\n').toWellFormed();
}

function retold(event: Event): string {
  switch (event.type) {
    case 'user': {
      if (event.compact) return '';
      const hosts = hostsOf(event.targets ?? []).join(', ');
      const attached = (event.attached ?? []).map((each) =>
        contextOf(each.label, 'text' in each ? each.text.slice(0, MAX_ATTACHED_CHARACTERS) : ''),
      );
      const speaker = hosts ? `User, about the hosts ${hosts}, which you cannot reach` : 'User';
      return [`\n\n${speaker}: ${event.text}`, ...attached].join('\n');
    }
    case 'text':
      return event.text;
    case 'undone':
      return `\n\n${noteOf(event.note)}`;
    default:
      return '';
  }
}

const retoldAll = (events: Event[]): string => events.map(retold).join('');

/** Cuts the log before each message and each round. */
function partsOf(events: Event[]): Event[][] {
  const parts: Event[][] = [[]];
  for (const event of events) {
    if (event.type === 'round' || event.type === 'user') parts.push([]);
    parts.at(-1)?.push(event);
  }
  return parts;
}

/** The words and calls of these events, but for those that `session` gave itself. */
function missedIn(events: Event[], session: string, startsOwn: boolean): string {
  const byCall = Map.groupBy(events, (event) => ('call' in event ? event.call : undefined));
  let isOwn = startsOwn;
  const told = partsOf(events).map((part) => {
    const [first] = part;
    if (first?.type === 'round') isOwn = first.agent?.id === session;
    if (isOwn) return retoldAll(part.filter(({ type }) => type !== 'text'));
    const replies = part.filter((event) => event.type === 'reply');
    const ofCalls = replies.flatMap(({ calls }) => calls).flatMap(({ id }) => byCall.get(id) ?? []);
    const words = [retoldAll(part), ...callLines([...replies, ...ofCalls])].join('\n');
    return first?.type === 'round' && words.trim() ? `\n\nAssistant: ${words.trim()}` : words;
  });
  return told.join('').trim();
}

function blocksOf(event: Event): ContentBlock[] {
  if (event.type === 'context') return [text(contextOf(event.label, event.text))];
  if (event.type !== 'user' || event.compact) return [];
  const attached = (event.attached ?? []).map((each): ContentBlock => {
    if ('text' in each) return text(contextOf(each.label, each.text));
    return { type: 'image', mimeType: each.image.mimeType, data: each.image.base64 };
  });
  return [text(event.text || noteOf('The user sent only what is attached.')), ...attached];
}

/** Where the messages begin that are to be answered now. One that failed and was left is not. */
function unansweredFrom(events: Event[], lastHeard: number): number {
  const turnStart = events.findLastIndex(
    ({ type }, at) => type === 'user' && at > 0 && !isInTurn(events[at - 1]!),
  );
  return Math.max(lastHeard, turnStart);
}

function modeNotes(events: Event[], heard: number): string[] {
  const modeAt = (end: number): string | undefined =>
    events.slice(0, end).findLast((event) => event.type === 'user')?.mode;
  if (modeAt(events.length) === 'plan') return [MODE_NOTES.plan];
  return modeAt(heard) === 'plan' ? [MODE_NOTES.agent] : [];
}

/** The user's new messages, after all that the agent has missed in this session. */
export function promptFor(
  events: Event[],
  session: string,
  notes: string[],
  secrets: Secrets,
): ContentBlock[] {
  const rounds = heardRounds(events);
  const heard = rounds.findLast(({ agent }) => agent?.id === session)?.seq ?? 0;
  const from = unansweredFrom(events, rounds.at(-1)?.seq ?? 0);
  const isNew = (event: Event): boolean => event.seq > from && blocksOf(event).length > 0;
  const unheard = events.slice(heard);
  const rest = unheard.filter((event) => !isNew(event));
  const missed = secrets.mask(missedIn(rest, session, heard > 0)).slice(-MAX_MISSED_CHARACTERS);
  const said = [...notes.map(noteOf).map(text), ...unheard.filter(isNew).flatMap(blocksOf)];
  return [
    ...(missed ? [text(`${noteOf(MISSED)}\n${contextOf('earlier', missed)}`)] : []),
    ...(said.length > 0 ? said : [text('Continue.')]),
    ...modeNotes(events, heard).map(noteOf).map(text),
  ];
}
