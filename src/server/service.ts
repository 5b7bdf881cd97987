import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { Belay } from '../belay.ts';
import type { Conversations } from '../engine/agent/conversations.ts';
import type { Secrets } from '../engine/safety/secrets/secrets.ts';
import type { Limits } from './limits.ts';
import type { Settings } from './settings.ts';
import type { Caller, SignIn } from './sign-in/sign-in.ts';
import type { HidePlaces } from './view/places.ts';

/** What all requests to one instance share. */
export interface Service {
  settings: Settings;
  belay: Belay;
  team: Awaited<ReturnType<Belay['team']>>;
  signIn: SignIn;
  limits: Limits;
  hide: HidePlaces;
}

/** `caller` is there after `signedIn`. */
export interface Env {
  Bindings: HttpBindings;
  Variables: { caller: Caller };
}

/** What it takes to show one caller their conversations. */
export interface Viewer {
  conversations: Conversations;
  hide: HidePlaces;
  secrets: Secrets;
  heartbeatMs: number;
}

export function viewerOf({ hide, settings }: Service, { conversations, secrets }: Caller): Viewer {
  const heartbeatMs = settings.limits.heartbeatSeconds * 1000;
  return { conversations, hide, secrets, heartbeatMs };
}

/** Where clients reach the routes, with the prefix. */
export function baseUrlOf({ settings }: Service, context: Context<Env>): string {
  return (settings.origin ?? new URL(context.req.url).origin) + settings.prefix;
}
