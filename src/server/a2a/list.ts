import { type ListTasksRequest, TaskState, taskStateToJSON } from '@a2a-js/sdk';
import { RequestMalformedError } from '@a2a-js/sdk/errors';
import type { Viewer } from '../service.ts';
import type { Tasks } from './tasks.ts';
import type { Turn } from './turns.ts';
import { taskOf } from './wire.ts';

/** Without a context, the tasks of so many of the latest conversations are listed. */
const MAX_CONVERSATIONS = 200;
const PAGE = { usual: 50, most: 100 };

/** It sorts by time, and serves as the token of a page. */
function keyOf({ at, id }: Turn): string {
  const [conversation, seq = ''] = id.split('.');
  return `${String(at).padStart(15, '0')}.${conversation}.${seq.padStart(9, '0')}`;
}

async function outlinesOf(viewer: Viewer, tasks: Tasks, context: string): Promise<Turn[]> {
  if (context && !(await tasks.has(context))) return [];
  const entries = context
    ? [{ id: context }]
    : await viewer.conversations.list({ all: true, limit: MAX_CONVERSATIONS });
  const all: Turn[] = [];
  for (const { id } of entries) {
    for (const turn of await tasks.outlinesOf(id)) {
      all.push(turn.ending ? turn : await tasks.whole(turn));
    }
  }
  return all;
}

function check({ pageSize = 1, pageToken, status, statusTimestampAfter }: ListTasksRequest): void {
  const flaws = {
    pageSize: !(pageSize >= 1 && pageSize <= PAGE.most),
    pageToken: pageToken !== '' && !/^\d{15}\./.test(pageToken),
    status: status === TaskState.UNRECOGNIZED,
    statusTimestampAfter: statusTimestampAfter && Number.isNaN(Date.parse(statusTimestampAfter)),
  };
  const [key] = Object.entries(flaws).find(([, isWrong]) => isWrong) ?? [];
  if (key) throw new RequestMalformedError(`"${key}" is not valid.`);
}

export async function listTasks(
  viewer: Viewer,
  tasks: Tasks,
  request: ListTasksRequest,
): Promise<object> {
  check(request);
  const { contextId, status, pageSize = PAGE.usual, pageToken, statusTimestampAfter } = request;
  const { historyLength, includeArtifacts } = request;
  const since = statusTimestampAfter ? Date.parse(statusTimestampAfter) : 0;
  const matching = (await outlinesOf(viewer, tasks, contextId))
    .filter(({ state, at }) => at >= since && (!status || state === taskStateToJSON(status)))
    .sort((one, other) => (keyOf(one) < keyOf(other) ? 1 : -1));
  const rest = matching.filter((turn) => !pageToken || keyOf(turn) < pageToken);
  const page = rest.slice(0, pageSize);
  const shown: Turn[] = [];
  for (const turn of page) shown.push(includeArtifacts ? await tasks.whole(turn) : turn);
  const showing = { historyLength, withoutArtifacts: !includeArtifacts };
  const last = rest.length > pageSize && page.at(-1);
  return {
    tasks: await Promise.all(shown.map((turn) => taskOf(viewer, turn, showing))),
    nextPageToken: last ? keyOf(last) : '',
    pageSize,
    totalSize: matching.length,
  };
}
