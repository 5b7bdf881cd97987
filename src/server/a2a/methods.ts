// The methods of A2A 1.0. Each gives its result, or a stream of them.
import {
  CancelTaskRequest,
  GetTaskRequest,
  ListTasksRequest,
  type Message,
  Role,
  SendMessageRequest,
  SubscribeToTaskRequest,
} from '@a2a-js/sdk';
import {
  PushNotificationNotSupportedError,
  RequestMalformedError,
  UnsupportedOperationError,
} from '@a2a-js/sdk/errors';
import { awaitTurn, updatesOf } from './follow.ts';
import { listTasks } from './list.ts';
import type { Viewer } from '../service.ts';
import type { Sent, Tasks } from './tasks.ts';
import { statusUpdate, taskOf } from './wire.ts';

export interface Call {
  params: unknown;
  viewer: Viewer;
  tasks: Tasks;
  /** Counts the request as a stream. The signal aborts when it must end. */
  hold(): AbortSignal;
}

type Method = (call: Call) => Promise<object | AsyncGenerator<object>>;

function parsed<Request>(type: { fromJSON(value: unknown): Request }, params: unknown): Request {
  try {
    return type.fromJSON(params);
  } catch {
    throw new RequestMalformedError('The parameters do not fit the method.');
  }
}

function messageIn({ message, configuration }: SendMessageRequest): Message {
  if (configuration?.taskPushNotificationConfig) throw new PushNotificationNotSupportedError();
  if (message?.messageId && message.role === Role.ROLE_USER) return message;
  throw new RequestMalformedError('Expected a message with a messageId and the role ROLE_USER.');
}

async function* streamOf(
  viewer: Viewer,
  { turn, remark }: Sent,
  signal: AbortSignal,
  historyLength?: number,
): AsyncGenerator<object> {
  yield { task: await taskOf(viewer, turn, { historyLength, remark }) };
  // Many clients heed only updates, so the last state comes as one even if it is not new.
  if (turn.isWorking) yield* updatesOf(viewer, turn, signal);
  else yield statusUpdate(viewer, turn, remark);
}

const noPush: Method = () => Promise.reject(new PushNotificationNotSupportedError());

export const METHODS = new Map<string, Method>(
  Object.entries<Method>({
    async SendMessage({ params, viewer, tasks, hold }) {
      const request = parsed(SendMessageRequest, params);
      const { returnImmediately, historyLength } = request.configuration ?? {};
      const signal = returnImmediately ? undefined : hold();
      const { turn, remark } = await tasks.send(messageIn(request));
      if (signal) await awaitTurn(viewer, turn, signal);
      return { task: await taskOf(viewer, turn, { historyLength, remark }) };
    },
    async SendStreamingMessage({ params, viewer, tasks, hold }) {
      const request = parsed(SendMessageRequest, params);
      const signal = hold();
      const sent = await tasks.send(messageIn(request));
      return streamOf(viewer, sent, signal, request.configuration?.historyLength);
    },
    async SubscribeToTask({ params, viewer, tasks, hold }) {
      const { id } = parsed(SubscribeToTaskRequest, params);
      const signal = hold();
      const turn = await tasks.get(id);
      if (turn.ending) throw new UnsupportedOperationError('The task has ended. Use GetTask.');
      return streamOf(viewer, { turn }, signal);
    },
    async GetTask({ params, viewer, tasks }) {
      const { id, historyLength } = parsed(GetTaskRequest, params);
      return taskOf(viewer, await tasks.get(id), { historyLength });
    },
    async CancelTask({ params, viewer, tasks }) {
      return taskOf(viewer, await tasks.cancel(parsed(CancelTaskRequest, params).id));
    },
    ListTasks: ({ params, viewer, tasks }) =>
      listTasks(viewer, tasks, parsed(ListTasksRequest, params)),
    GetExtendedAgentCard: () => Promise.reject(new UnsupportedOperationError()),
    CreateTaskPushNotificationConfig: noPush,
    GetTaskPushNotificationConfig: noPush,
    ListTaskPushNotificationConfigs: noPush,
    DeleteTaskPushNotificationConfig: noPush,
  }),
);
