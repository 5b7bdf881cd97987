// A turn in A2A's JSON.
import { hash } from 'node:crypto';
import type { Ending } from '../../engine/conversation/events.ts';
import { publicProblem } from '../errors.ts';
import type { Viewer } from '../service.ts';
import { questionParts } from './questions.ts';
import type { Turn } from './turns.ts';

const CUT_SHORT: Partial<Record<Ending['reason'], string>> = {
  interrupted: 'The task was interrupted.',
  'round-limit': 'The task has reached its limit of rounds.',
  'token-limit': 'The answer has reached the limit of the model’s output.',
  budget: 'The budget is used up.',
  declined: 'A call was declined.',
};

export interface Showing {
  historyLength?: number;
  withoutArtifacts?: boolean;
  /** Why the last message has changed nothing. */
  remark?: object[];
}

function idsOf({ id, conversation }: Turn): { taskId: string; contextId: string } {
  return { taskId: id, contextId: conversation };
}

function endingParts(ending: Ending): object[] {
  const text =
    ending.reason === 'failed' ? publicProblem(ending.problem).message : CUT_SHORT[ending.reason];
  return text ? [{ text }] : [];
}

async function statusOf(viewer: Viewer, turn: Turn, remark: object[] = []): Promise<object> {
  const { state, question, ending, conversation, at } = turn;
  const parts = [
    ...(question ? await questionParts(viewer, conversation, question) : []),
    ...(ending ? endingParts(ending) : []),
    ...remark,
  ];
  const messageId = hash('sha256', JSON.stringify([turn.id, at, parts])).slice(0, 32);
  const message = { messageId, ...idsOf(turn), role: 'ROLE_AGENT', parts };
  return { state, timestamp: new Date(at).toISOString(), ...(parts.length > 0 && { message }) };
}

function artifactOf(round: number, text: string): object {
  return { artifactId: `reply-${round}`, name: 'reply', parts: [{ text }] };
}

export async function taskOf(viewer: Viewer, turn: Turn, showing: Showing = {}): Promise<object> {
  const { historyLength = Infinity, withoutArtifacts, remark } = showing;
  const history = turn.messages.map(({ seq, text }) => ({
    messageId: `${turn.conversation}.${seq}`,
    ...idsOf(turn),
    role: 'ROLE_USER',
    parts: [{ text }],
  }));
  const artifacts = [...turn.replies].map(([round, text]) => artifactOf(round, text));
  return {
    id: turn.id,
    contextId: turn.conversation,
    status: await statusOf(viewer, turn, remark),
    ...(!withoutArtifacts && { artifacts }),
    ...(historyLength > 0 && { history: history.slice(-historyLength) }),
  };
}

export async function statusUpdate(viewer: Viewer, turn: Turn, remark?: object[]): Promise<object> {
  return { statusUpdate: { ...idsOf(turn), status: await statusOf(viewer, turn, remark) } };
}

export function artifactUpdate(
  turn: Turn,
  round: number,
  text: string,
  flags: { append: boolean; lastChunk?: boolean },
): object {
  return { artifactUpdate: { ...idsOf(turn), artifact: artifactOf(round, text), ...flags } };
}
