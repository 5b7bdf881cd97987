// The agent card, which anybody may read, and the endpoint that it names.
import type { Hono } from 'hono';
import { signedIn } from '../guards.ts';
import { baseUrlOf, type Env, type Service } from '../service.ts';
import type { Settings } from '../settings.ts';

const CARD_PATH = '/.well-known/agent-card.json';

function schemeOf({ jwt, proxy }: Settings): object {
  if (jwt) return { scheme: 'Bearer', bearerFormat: 'JWT' };
  const description = proxy ? 'Checked by the proxy in front.' : 'Printed when the server starts.';
  return { scheme: 'Bearer', description };
}

/** It names no tool, host, model, role, issuer or release. */
function cardOf(settings: Settings, url: string): object {
  return {
    name: 'Belay',
    description: 'An agent for software and servers. Approvals come as input-required.',
    version: '1',
    supportedInterfaces: [{ url, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: { streaming: true, pushNotifications: false },
    securitySchemes: { bearer: { httpAuthSecurityScheme: schemeOf(settings) } },
    securityRequirements: [{ schemes: { bearer: { list: [] } } }],
    defaultInputModes: ['text/plain', 'application/json'],
    defaultOutputModes: ['text/plain', 'application/json'],
    skills: [
      {
        id: 'task',
        name: 'Work on a task',
        description: 'Answers questions and carries out tasks with the tools of your role.',
        tags: ['code', 'operations'],
      },
    ],
  };
}

export function mountA2a(app: Hono<Env>, service: Service): void {
  const { settings } = service;
  for (const path of new Set([CARD_PATH, settings.prefix + CARD_PATH])) {
    app.get(path, (context) =>
      context.json(cardOf(settings, `${baseUrlOf(service, context)}/a2a`)),
    );
  }
  app.post(`${settings.prefix}/a2a`, signedIn(service), async (context) =>
    (await import('./rpc.ts')).respond(service, context),
  );
}
