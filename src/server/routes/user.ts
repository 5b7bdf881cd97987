// What a user has besides conversations.
import * as z from 'zod';
import { HttpError } from '../errors.ts';
import { defineRoute } from './route.ts';

const names = z.array(z.string());

const me = defineRoute({
  name: 'whoAmI',
  summary: 'Your name, your role, and what it lets you pick.',
  method: 'get',
  path: '/me',
  reply: z.object({
    user: z.string(),
    role: z.string(),
    roles: names.describe('All that `Belay-Role` may name.'),
    level: z.string(),
    machine: z.boolean(),
    models: names,
    hosts: names,
    groups: z.array(z.object({ name: z.string(), hosts: names })),
  }),
  async handle({ caller }) {
    const { name: role, level, machine, models } = caller.role;
    const roles = caller.roles.map(({ name }) => name);
    return {
      user: caller.user,
      role,
      roles,
      level,
      machine,
      models,
      ...(await caller.hosts.choices()),
    };
  },
});

const listMemories = defineRoute({
  name: 'listMemories',
  summary: 'List what Belay has learned from you, newest first.',
  method: 'get',
  path: '/memories',
  reply: z.object({
    memories: z.array(
      z.object({ id: z.string(), kind: z.string(), text: z.string(), at: z.int() }),
    ),
  }),
  async handle({ service: { hide }, caller }) {
    const all = await (await caller.memories()).list({ all: true });
    return { memories: all.map(({ id, kind, text, at }) => ({ id, kind, text: hide(text), at })) };
  },
});

const forgetMemory = defineRoute({
  name: 'forgetMemory',
  summary: 'Forget one.',
  method: 'delete',
  path: '/memories/{memory}',
  status: 204,
  async handle({ caller, parameter }) {
    const count = await (await caller.memories()).forget([parameter('memory')]);
    if (count === 0) throw new HttpError(404, 'no-such-memory', 'There is no such memory.');
  },
});

const listRules = defineRoute({
  name: 'listRules',
  summary: 'List what you have let run unasked.',
  method: 'get',
  path: '/rules',
  reply: z.object({
    rules: z.array(
      z.object({ id: z.string(), pattern: z.string(), conversation: z.string().optional() }),
    ),
  }),
  async handle({ service: { hide }, caller }) {
    const rules = (await caller.standingRules()).map(({ id, pattern, conversation }) => ({
      id,
      pattern: hide(pattern),
      conversation: conversation ?? undefined,
    }));
    return { rules };
  },
});

const revokeRule = defineRoute({
  name: 'revokeRule',
  summary: 'Have it ask again.',
  method: 'delete',
  path: '/rules/{rule}',
  status: 204,
  async handle({ caller, parameter }) {
    const isRevoked = await caller.revokeRule(parameter('rule'));
    if (!isRevoked) throw new HttpError(404, 'no-such-rule', 'There is no such rule.');
  },
});

export const userRoutes = [me, listMemories, forgetMemory, listRules, revokeRule];
