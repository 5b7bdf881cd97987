// The services that Belay has presets for. Adding one is adding a row.

export interface Provider {
  name: string;
  /** The first is the default. Keys often work in one region only. */
  urls: { url: string; region?: string }[];
  /** Where to get a key. A service without this page may do without a key. */
  keyPage?: string;
  /** Wants `reasoning_content` on every past reply, even where there was none. */
  needsReasoning?: boolean;
  /** Sends nothing while it writes a tool call, however long that takes. */
  holdsCalls?: boolean;
  /** Drops what does not fit its context, without an error. */
  cutsPrompt?: boolean;
}

const presets = {
  deepseek: {
    name: 'DeepSeek',
    urls: [{ url: 'https://api.deepseek.com' }],
    keyPage: 'https://platform.deepseek.com/api_keys',
    needsReasoning: true,
  },
  qwen: {
    name: 'Qwen',
    urls: [
      { url: 'https://dashscope.aliyuncs.com/compatible-mode/v1', region: 'China' },
      { url: 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1', region: 'International' },
    ],
    keyPage: 'https://www.alibabacloud.com/help/en/model-studio/get-api-key',
  },
  moonshot: {
    name: 'Moonshot',
    urls: [
      { url: 'https://api.moonshot.ai/v1', region: 'International' },
      { url: 'https://api.moonshot.cn/v1', region: 'China' },
    ],
    keyPage: 'https://platform.moonshot.ai/console/api-keys',
    needsReasoning: true,
  },
  ollama: {
    name: 'Ollama',
    urls: [{ url: 'http://localhost:11434/v1' }],
    holdsCalls: true,
    cutsPrompt: true,
  },
  openrouter: {
    name: 'OpenRouter',
    urls: [{ url: 'https://openrouter.ai/api/v1' }],
    keyPage: 'https://openrouter.ai/keys',
  },
  compatible: { name: 'OpenAI-compatible', urls: [] },
} satisfies Record<string, Provider>;

export type ProviderId = keyof typeof presets;
export const PROVIDERS: Record<ProviderId, Provider> = presets;
export const PROVIDER_IDS = Object.keys(presets) as [ProviderId, ...ProviderId[]];

export interface Target {
  provider: ProviderId;
  baseUrl: string;
}

export interface Connection extends Target {
  apiKey?: string;
}

function providerAt(baseUrl: string): ProviderId {
  const { host, port } = new URL(baseUrl);
  const serves = ({ url }: { url: string }): boolean => {
    const preset = new URL(url);
    // A server that people run themselves is known by its port, on any machine.
    return preset.port ? preset.port === port : preset.host === host;
  };
  return PROVIDER_IDS.find((id) => PROVIDERS[id].urls.some(serves)) ?? 'compatible';
}

/** The service that a config names, by preset, by URL or by both. */
export function connectionTarget(config: Partial<Target>): Target | undefined {
  const url = config.baseUrl ?? (config.provider && PROVIDERS[config.provider].urls[0]?.url);
  if (!url) return undefined;
  // People often paste the whole endpoint.
  const baseUrl = url.replace(/(\/chat\/completions)?\/*$/, '');
  const named = config.provider === 'compatible' ? undefined : config.provider;
  return { provider: named ?? providerAt(baseUrl), baseUrl };
}
