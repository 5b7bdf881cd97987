// Turns what people know of their service, such as a region or a resource's name, into its URL.
import { configSchema } from '../../engine/config/schema.ts';
import {
  connectionTarget,
  type ProviderId,
  PROVIDERS,
  type Target,
} from '../../engine/models/providers.ts';

/** The part of a hint that the user fills in, and what it may be. */
const BLANKS: Partial<Record<ProviderId, [blank: string, shape: RegExp]>> = {
  azure: ['RESOURCE', /^[a-z\d][a-z\d-]*$/],
  bedrock: ['REGION', /^[a-z]+(-[a-z]+)+-\d+$/],
};

function filledIn(provider: ProviderId, word: string): string | undefined {
  const [blank = '', shape] = BLANKS[provider] ?? [];
  return shape?.test(word) ? PROVIDERS[provider].urlHint?.replace(blank, word) : undefined;
}

/** Undefined if it is neither a URL nor what this provider takes in place of one. */
export function targetFrom(provider: ProviderId, typed: string): Target | undefined {
  const baseUrl = filledIn(provider, typed.trim().toLowerCase()) ?? typed.trim();
  if (!configSchema.shape.baseUrl.safeParse(baseUrl).success) return undefined;
  const target = connectionTarget({ provider, baseUrl });
  // Azure's portal shows the resource's root, or the URL of a deployment in an older API.
  const { origin, hostname } = new URL(baseUrl);
  const isResource = target?.provider === 'azure' && hostname.endsWith('.azure.com');
  return isResource ? { provider: 'azure', baseUrl: `${origin}/openai/v1` } : target;
}
