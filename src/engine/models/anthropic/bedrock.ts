import { AnthropicBedrock } from '@anthropic-ai/bedrock-sdk/client';
import { patienceFor } from '../client-options.ts';
import { fault } from '../faults.ts';
import type { Model, ModelSpec } from '../model.ts';
import { awsRegion } from '../providers.ts';
import { anthropicOptions } from './client.ts';
import { MessagesModel } from './messages-model.ts';

/** Also in the names of FIPS and VPC endpoints. */
const REGION_IN_HOST = /\bbedrock-runtime(?:-fips)?\.([a-z]+(?:-[a-z]+)+-\d+)\./;

export function regionOf(baseUrl: string): string | undefined {
  return REGION_IN_HOST.exec(new URL(baseUrl).hostname)?.[1] ?? awsRegion();
}

/** Without a Bedrock API key, the SDK signs with the credentials that the AWS CLI would use. */
export function bedrockModel(spec: ModelSpec): Model {
  const region = regionOf(spec.baseUrl);
  if (!region && !spec.apiKey) throw fault('no-aws-region', spec);
  const client = new AnthropicBedrock({
    ...anthropicOptions(spec, patienceFor(spec)),
    apiKey: spec.apiKey || null,
    awsRegion: region,
  });
  return new MessagesModel(spec, client);
}
