// Each strict service, with the spec by which Belay reaches it.
import { onTestFinished, vi } from 'vitest';
import { openModel } from '../../../src/engine/models/open.ts';
import { anthropic } from './anthropic.ts';
import { AWS, bedrock } from './bedrock.ts';
import { azure, compatible, deepseek, gemini, openrouter } from './chat.ts';
import { responses } from './responses.ts';
import { KEY, startService } from './service.ts';

/** By provider. `lacks` is as `contract` takes it. */
export const SERVICES = {
  compatible: { format: compatible, lacks: ['signatures'] },
  deepseek: { format: deepseek, lacks: ['signatures'] },
  azure: { format: azure, lacks: ['signatures'] },
  gemini: { format: gemini },
  openrouter: { format: openrouter },
  openai: { format: responses },
  anthropic: { format: anthropic },
  bedrock: { format: bedrock, lacks: ['wrong-key', 'no-balance', 'hints'] },
};

/** Until the test ends. */
export function setVariables(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

/** A service that runs until the test ends. Bedrock is reached with AWS credentials, all others by key. */
export async function serve(provider, rules) {
  const service = await startService(SERVICES[provider]?.format ?? compatible, rules);
  onTestFinished(service.close);
  // No search for credentials may end at an instance's metadata address.
  if (provider === 'bedrock') setVariables({ ...AWS, AWS_EC2_METADATA_DISABLED: 'true' });
  const apiKey = provider === 'bedrock' ? undefined : KEY;
  const spec = { provider, baseUrl: service.url, model: `${provider}.model-v1:0`, apiKey };
  return {
    ...service,
    spec,
    open: (more) => openModel({ ...spec, ...more }),
    body: () => service.requests.at(-1).body,
  };
}
