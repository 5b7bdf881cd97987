import { hash } from 'node:crypto';
import * as z from 'zod';
import { messageWithKey } from '../../engine/agent/session.ts';
import { wholePatch } from '../../engine/agent/whole-change.ts';
import { MODES } from '../../engine/conversation/user-message.ts';
import { answer, answerSchema, waitingApproval } from '../answers.ts';
import { HttpError } from '../errors.ts';
import { EventStream, type StreamParts } from '../event-stream.ts';
import { viewerOf } from '../service.ts';
import { type Call, defineRoute } from './route.ts';

const label = z.string().min(1).max(1000);
const imageSchema = z.strictObject({
  mimeType: z.enum(['image/png', 'image/jpeg', 'image/gif', 'image/webp']),
  base64: z.base64().min(1),
});

const messageSchema = z.strictObject({
  text: z.string().regex(/\S/, 'expected some text'),
  attached: z
    .array(
      z.union([
        z.strictObject({ label, text: z.string() }),
        z.strictObject({ label, image: imageSchema }),
      ]),
    )
    .optional(),
  hosts: z
    .array(label)
    .max(1000)
    .optional()
    .describe('Hosts, groups or patterns. They stay picked.'),
  mode: z.enum(MODES).optional().describe('In `plan` it only reads. It stays picked.'),
  model: z
    .string()
    .max(200)
    .optional()
    .describe("One of the role's `models`, or empty for the default one. It stays picked."),
});

/** The stream is counted at once, so that one too many is refused before anything is done. */
function holdStream({ service, context, caller, conversation }: Call): Omit<StreamParts, 'after'> {
  return {
    ...viewerOf(service, caller),
    id: conversation.id,
    signal: service.limits.holdStream(caller, context.env.outgoing),
  };
}

/** The body is part of it, so that a key that is used again for other words loses no message. */
function idempotencyKeyOf({ context, body }: Call): string | undefined {
  const given = context.req.header('Idempotency-Key');
  return given ? hash('sha256', JSON.stringify([given, body]), 'base64url') : undefined;
}

/** Sends the message, unless it is stored already. Resolves to a `seq` that it comes after. */
async function sendOnce(call: Call<unknown, z.output<typeof messageSchema>>): Promise<number> {
  const { service, caller, conversation } = call;
  const { text, attached, hosts, mode, model } = call.body;
  const { conversations } = caller;
  const idempotencyKey = idempotencyKeyOf(call);
  const targets = hosts && (await caller.hosts.pick(hosts));
  const choice = model === undefined ? undefined : { model: model || undefined };
  return service.limits.oneAtATime(caller, async () => {
    const { seq } = await conversations.head(conversation.id);
    if (idempotencyKey) {
      const messages = await conversations.events(conversation.id, ['user']);
      const stored = messageWithKey(messages, idempotencyKey);
      if (stored) return stored.seq - 1;
    }
    await service.limits.admitTurn(caller, conversation.id);
    // A first copy that is still on its way lands after `seq`, and the session then drops this one.
    const options = { attached, targets, mode, choice, idempotencyKey, deliberate: true };
    await conversations.send(conversation.id, text, options);
    return seq;
  });
}

const send = defineRoute({
  name: 'sendMessage',
  summary:
    'Start a turn, or join the running one. ' +
    'With `Accept: text/event-stream`, receive its events up to `done`.',
  method: 'post',
  path: '/conversations/{conversation}/messages',
  headers: { 'Idempotency-Key': 'A request with the key and body of an earlier one adds nothing.' },
  body: messageSchema,
  status: 202,
  reply: z.object({ lastEventId: z.string().describe('The message comes after it.') }),
  streams: 'text/event-stream',
  async handle(call) {
    const wantsStream = call.context.req.header('Accept')?.includes('text/event-stream');
    const stream = wantsStream && holdStream(call);
    const after = String(await sendOnce(call));
    if (!stream) return { lastEventId: after };
    return new EventStream({ ...stream, after, oneTurn: true }).open();
  },
});

const follow = defineRoute({
  name: 'streamEvents',
  summary: 'Receive all events from the start or after an id, and then each new one.',
  method: 'get',
  path: '/conversations/{conversation}/events',
  headers: { 'Last-Event-ID': 'The id of the last event that was received.' },
  query: z.object({
    after: z.string().default('0').describe('Without `Last-Event-ID`: the same.'),
  }),
  streams: 'text/event-stream',
  async handle(call) {
    const after = call.context.req.header('Last-Event-ID') || call.query.after;
    return new EventStream({ ...holdStream(call), after }).open();
  },
});

const readPatch = defineRoute({
  name: 'readPatch',
  summary: 'Read the whole diff of an edit that waits for approval.',
  method: 'get',
  path: '/conversations/{conversation}/approvals/{approval}/patch',
  reply: z.object({ patch: z.string().optional().describe('Absent unless it is an edit.') }),
  async handle({ service, caller, conversation: { id }, parameter }) {
    const { conversations, secrets } = viewerOf(service, caller);
    const { proposal } = await waitingApproval(conversations, id, Number(parameter('approval')));
    if (proposal.kind !== 'edit') return {};
    return { patch: await wholePatch(conversations, id, proposal, secrets) };
  },
});

const answerApproval = defineRoute({
  name: 'answerApproval',
  summary: 'Answer an approval or a form.',
  method: 'post',
  path: '/conversations/{conversation}/approvals/{approval}',
  body: answerSchema,
  status: 202,
  handle: ({ service: { limits }, caller, conversation, parameter, body }) =>
    answer(limits, caller, conversation.id, Number(parameter('approval')), body),
});

const cancel = defineRoute({
  name: 'cancelTurn',
  summary: 'Stop the turn, if one runs or waits.',
  method: 'post',
  path: '/conversations/{conversation}/cancel',
  status: 202,
  handle: ({ caller, conversation }) => caller.conversations.stop(conversation.id),
});

const goOn = defineRoute({
  name: 'continueTurn',
  summary: 'Go on after a cancel or a limit, or try again after an error.',
  method: 'post',
  path: '/conversations/{conversation}/continue',
  status: 202,
  async handle({ service, caller, conversation: { id } }) {
    const { conversations } = caller;
    if ((await conversations.head(id)).isFinished) {
      throw new HttpError(409, 'nothing-to-continue', 'No turn was cut short. Send a message.');
    }
    await service.limits.beginTurn(caller, id, () => conversations.continue(id));
  },
});

export const turnRoutes = [send, follow, readPatch, answerApproval, cancel, goOn];
