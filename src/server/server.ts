// One instance of the team server, from its start to its shutdown.
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { getRequestListener } from '@hono/node-server';
import type { Belay, BelayOptions } from '../belay.ts';
import { urlHost } from '../mcp/serving/access.ts';
import { createApp } from './app.ts';
import { Limits } from './limits.ts';
import type { Service } from './service.ts';
import type { Settings } from './settings.ts';
import { SignIn } from './sign-in/sign-in.ts';
import { placeHider } from './view/places.ts';

/** Above the 60 s of common load balancers, so that they never send on a closing connection. */
const KEEP_ALIVE_MS = 65_000;
const SHUTDOWN_POLL_MS = 50;
/** For the last replies to be sent. */
const LINGER_MS = 2000;

export interface TeamServer {
  /** With the prefix. */
  url: string;
  /** Made if the settings name no way to sign in. */
  token?: string;
  /** Lets running turns go on for a while, and ends the streams. The engine stays open. */
  close(): Promise<void>;
}

/** What the settings say of the engine that `startServer` is to be given. */
export function engineOptions({
  folder,
  store: { leaseSeconds, ...store },
  secretVariables,
}: Settings): Pick<BelayOptions, 'folders' | 'store' | 'secretVariables'> {
  return {
    folders: () => (folder ? [folder] : []),
    store: { ...store, leaseMs: leaseSeconds * 1000 },
    secretVariables,
  };
}

async function shutDown(http: Server, { settings, team, limits }: Service): Promise<void> {
  let isClosed = false;
  http.close(() => (isClosed = true));
  async function waitWhile(isBusy: () => boolean, ms: number): Promise<void> {
    for (const end = Date.now() + ms; isBusy() && Date.now() < end;) {
      await sleep(SHUTDOWN_POLL_MS);
      http.closeIdleConnections();
    }
  }
  await waitWhile(() => team.working > 0, settings.limits.shutdownSeconds * 1000);
  limits.endStreams();
  await waitWhile(() => !isClosed, LINGER_MS);
  http.closeAllConnections();
}

export async function startServer(belay: Belay, settings: Settings): Promise<TeamServer> {
  const { host, port, prefix } = settings;
  // A mistake in the config is for the operator to see, not for the first user.
  belay.config();
  const team = await belay.team({
    silentMs: settings.limits.silentSeconds * 1000,
    waitingMs: settings.limits.waitingSeconds * 1000,
  });
  const signIn = new SignIn(settings, team, belay.log);
  if (signIn.token) belay.secrets.hold(signIn.token);
  const hide = placeHider(belay.home, settings.folder);
  const limits = new Limits(settings.limits, belay.log);
  const service: Service = { settings, belay, team, signIn, limits, hide };
  // The engine's own requests need the real `Request` and `Response`.
  const listener = getRequestListener(createApp(service).fetch, { overrideGlobalObjects: false });
  const http = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, listener);
  await once(http.listen(port, host), 'listening');
  let closed: Promise<void> | undefined;
  return {
    url: `http://${urlHost(host)}:${(http.address() as AddressInfo).port}${prefix}`,
    token: signIn.token,
    close: () => (closed ??= shutDown(http, service)),
  };
}
