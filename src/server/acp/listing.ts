import {
  type ListSessionsRequest,
  type ListSessionsResponse,
  RequestError,
} from '@agentclientprotocol/sdk';
import type { Conversations } from '../../engine/agent/conversations.ts';
import type { ConversationSummary } from '../../engine/conversation/events.ts';

const PAGE = 50;

function positionOf(cursor: string): ConversationSummary {
  const [, time, id] = /^(\d{1,15}) (.+)$/.exec(cursor) ?? [];
  if (!id) throw RequestError.invalidParams(undefined, 'That is no cursor of an earlier list.');
  return { id, updatedAt: Number(time), title: '' };
}

/** Those of an empty window are left out, since a session needs a folder. */
export async function listSessions(
  conversations: Conversations,
  { cwd, cursor }: ListSessionsRequest,
): Promise<ListSessionsResponse> {
  const after = cursor ? positionOf(cursor) : undefined;
  const entries = await conversations.list({ all: !cwd, after, limit: PAGE });
  const sessions = entries
    .filter(({ workspace }) => workspace)
    .map(({ id, workspace, title, updatedAt }) => ({
      sessionId: id,
      cwd: workspace,
      title,
      updatedAt: new Date(updatedAt).toISOString(),
    }));
  const last = entries[PAGE - 1];
  return { sessions, nextCursor: last && `${last.updatedAt} ${last.id}` };
}
