import OpenAI from 'openai';
import { clientOptions } from './client-options.ts';
import type { Patience } from './http-fetch.ts';
import type { Connection } from './providers.ts';

export function openAiClient(connection: Connection, patience: Patience): OpenAI {
  // Each value is given, since the SDK would fill a gap from the OPENAI_* variables.
  return new OpenAI({
    ...clientOptions('OPENAI', connection, patience),
    adminAPIKey: null,
    organization: null,
    project: null,
  });
}
