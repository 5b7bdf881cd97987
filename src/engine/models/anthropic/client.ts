import { BaseAnthropic, type ClientOptions } from '@anthropic-ai/sdk/client';
import type { Patience } from '../../http-fetch.ts';
import { clientOptions } from '../client-options.ts';
import type { Connection } from '../providers.ts';

type Options = ReturnType<typeof clientOptions> &
  Pick<ClientOptions, 'streamIdleTimeout' | 'openTelemetry'>;

export function anthropicOptions(connection: Connection, patience: Patience): Options {
  return {
    ...clientOptions('ANTHROPIC', connection, patience),
    // The SDK's paths start with it.
    baseURL: connection.baseUrl.replace(/\/v1$/, ''),
    streamIdleTimeout: null,
    // Another extension's tracer shares the process, and is not to see the conversation.
    openTelemetry: false,
  };
}

export function anthropicClient(connection: Connection, patience: Patience): BaseAnthropic {
  return new BaseAnthropic(anthropicOptions(connection, patience));
}
