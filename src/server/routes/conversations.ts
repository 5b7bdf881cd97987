import { open } from 'node:fs/promises';
import { Readable } from 'node:stream';
import * as z from 'zod';
import type { ConversationSummary } from '../../engine/conversation/events.ts';
import { HttpError } from '../errors.ts';
import { framesOf } from '../view/frames.ts';
import { frameSchema } from '../view/schemas.ts';
import { defineRoute } from './route.ts';

const summarySchema = z.object({
  id: z.string(),
  title: z.string(),
  updatedAt: z.int(),
  running: z.boolean().describe('A turn runs or waits.'),
});

function summaryOf(
  { id, title, updatedAt }: ConversationSummary,
  running: boolean,
): z.output<typeof summarySchema> {
  return { id, title, updatedAt, running };
}

const create = defineRoute({
  name: 'createConversation',
  summary: 'Begin a conversation.',
  method: 'post',
  path: '/conversations',
  body: z.strictObject({
    title: z.string().max(1000).optional().describe('Without it, the first message gives one.'),
  }),
  status: 201,
  reply: z.object({ id: z.string() }),
  handle: async ({ caller, body }) => ({ id: await caller.conversations.create(body.title) }),
});

const list = defineRoute({
  name: 'listConversations',
  summary: 'List your conversations, newest first.',
  method: 'get',
  path: '/conversations',
  query: z.object({
    limit: z.coerce.number().int().min(1).max(200).default(50),
    after: z
      .string()
      .regex(/^\d{1,15}\.[\w-]+$/, 'expected the "next" of a page')
      .optional()
      .describe('The `next` of the page before.'),
  }),
  reply: z.object({ conversations: z.array(summarySchema), next: z.string().optional() }),
  async handle({ caller, query: { limit, after: cursor } }) {
    const [time, id] = cursor?.split('.') ?? [];
    const after = id === undefined ? undefined : { id, title: '', updatedAt: Number(time) };
    const found = await caller.conversations.list({ all: true, after, limit: limit + 1 });
    const last = found.length > limit ? found[limit - 1] : undefined;
    const open = await caller.conversations.openTurns();
    return {
      conversations: found.slice(0, limit).map((each) => summaryOf(each, open.includes(each.id))),
      next: last && `${last.updatedAt}.${last.id}`,
    };
  },
});

const read = defineRoute({
  name: 'readConversation',
  summary: 'Read the last page of a conversation, or an earlier one.',
  method: 'get',
  path: '/conversations/{conversation}',
  query: z.object({
    before: z.coerce.number().int().min(1).optional().describe('The `earlier` of a later page.'),
  }),
  reply: summarySchema.extend({
    events: z.array(frameSchema),
    lastEventId: z.string().describe('Where a stream goes on from this page.'),
    earlier: z.int().optional(),
  }),
  async handle({ service, caller: { conversations }, conversation, query }) {
    const { seq, inTurn } = await conversations.head(conversation.id);
    const before = Math.min(query.before ?? Infinity, seq + 1);
    const { events, hasEarlier } = await conversations.earlier(conversation.id, before);
    return {
      ...summaryOf(conversation, inTurn),
      events: events.flatMap((event) => framesOf(event, service.hide)),
      lastEventId: String(before - 1),
      earlier: hasEarlier ? events[0]?.seq : undefined,
    };
  },
});

const remove = defineRoute({
  name: 'deleteConversation',
  summary: 'Cancel its turn, and delete it with its outputs.',
  method: 'delete',
  path: '/conversations/{conversation}',
  status: 204,
  async handle({ caller: { conversations }, conversation: { id } }) {
    // Another instance would else run a call on until it next writes.
    if ((await conversations.head(id)).inTurn) await conversations.stop(id);
    await conversations.delete(id, { versions: true });
  },
});

const readOutput = defineRoute({
  name: 'readOutput',
  summary: 'Read the whole of a long output, by its `handle`.',
  method: 'get',
  path: '/conversations/{conversation}/outputs/{output}',
  streams: 'text/plain',
  async handle({ service, context, caller, conversation, parameter }) {
    const path = caller.conversations.outputPath(conversation.id, parameter('output'));
    if (!path) throw new HttpError(404, 'no-such-output', 'There is no such output any more.');
    const signal = service.limits.holdStream(caller, context.env.outgoing);
    const file = (await open(path)).createReadStream({ signal });
    return context.body(Readable.toWeb(file) as ReadableStream, 200, {
      'Content-Type': 'text/plain; charset=utf-8',
      'X-Content-Type-Options': 'nosniff',
      'Cache-Control': 'no-store',
    });
  },
});

export const conversationRoutes = [create, list, read, remove, readOutput];
