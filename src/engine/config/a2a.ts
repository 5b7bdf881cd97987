// The remote agents of every config.
import * as z from 'zod';
import { apiSchema } from './api-schema.ts';
import type { ApiConfig } from './apis.ts';
import { type Listed, type ListSection, readList } from './listed.ts';
import type { Origin } from './section.ts';

/** Made on use, since most starts have no remote agent to check. */
export const remoteAgentSchema = z.lazy(() => {
  const { name, headers, disabled } = apiSchema.unwrap().shape;
  const text = z.string().trim().min(1);
  const auth = z.union(
    [
      z.strictObject({ bearer: text }),
      z.strictObject({ username: z.string(), password: z.string() }),
    ],
    { error: 'expected {"bearer"} or {"username", "password"}' },
  );
  return z.strictObject({
    name,
    url: text.optional().describe('The URL of the agent, or of its card.'),
    description: text
      .max(2000)
      .optional()
      .describe('Tells the model what it is for, in place of what its card says.'),
    auth: auth.optional().describe('Write `${NAME}` or `${secret:NAME}` for a value.'),
    headers,
    timeout: z
      .number()
      .positive()
      .max(86_400, 'expected seconds, 86400 at most')
      .optional()
      .describe('Seconds that one call may take, 600 by default.'),
    disabled,
  });
});

export type RemoteAgentEntry = z.output<typeof remoteAgentSchema>;
export type RemoteAgentConfig = Listed<RemoteAgentEntry>;

export function readRemoteAgents(origins: Origin[]): ListSection<RemoteAgentEntry> {
  const needs = { key: 'url', message: 'expected a URL' } as const;
  return readList(origins, { key: 'a2a', noun: 'agent', schema: remoteAgentSchema, needs });
}

/** Its credentials are found, filled in and masked as an API's are. The card is its spec. */
export function asApi(config: RemoteAgentConfig): ApiConfig {
  const { name, url, auth, headers, disabled } = config.entry;
  return { ...config, entry: { name, spec: url, auth, headers, disabled } };
}
