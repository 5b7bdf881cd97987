import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { Belay } from '../belay.ts';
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

/** Where clients reach the routes, with the prefix. */
export function baseUrlOf({ settings }: Service, context: Context<Env>): string {
  return (settings.origin ?? new URL(context.req.url).origin) + settings.prefix;
}
