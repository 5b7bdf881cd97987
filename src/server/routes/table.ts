import * as z from 'zod';
import { baseUrlOf } from '../service.ts';
import { conversationRoutes } from './conversations.ts';
import { describeApi } from './openapi.ts';
import { defineRoute, type Route } from './route.ts';
import { turnRoutes } from './turns.ts';
import { userRoutes } from './user.ts';

let described: object | undefined;

const health = defineRoute({
  name: 'health',
  summary: 'Whether this instance and its database answer.',
  method: 'get',
  path: '/health',
  open: true,
  reply: z.object({ status: z.literal('ok') }),
  async handle({ service }) {
    await service.team.ping();
    return { status: 'ok' as const };
  },
});

const description = defineRoute({
  name: 'describeApi',
  summary: 'The OpenAPI description.',
  method: 'get',
  path: '/openapi.json',
  open: true,
  reply: z.looseObject({}),
  handle: async ({ service, context }) => ({
    ...(described ??= describeApi(ROUTES)),
    servers: [{ url: baseUrlOf(service, context) }],
  }),
});

export const ROUTES: Route[] = [
  ...conversationRoutes,
  ...turnRoutes,
  ...userRoutes,
  health,
  description,
];
