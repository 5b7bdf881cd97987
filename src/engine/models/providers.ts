// The services that Belay has presets for. Adding one is adding a row.

export interface Provider {
  name: string;
  /** The first is the default. Keys often work in one region only. */
  urls: { url: string; region?: string }[];
  /** Where to get a key. A service without this page may do without a key. */
  keyPage?: string;
  /** The field in which past reasoning must be sent back. */
  reasoningField?: 'reasoning_content' | 'reasoning';
  /** Drops what does not fit its context, without an error. */
  cutsPrompt?: boolean;
}

const presets = {
  deepseek: {
    name: 'DeepSeek',
    urls: [{ url: 'https://api.deepseek.com' }],
    keyPage: 'https://platform.deepseek.com/api_keys',
    reasoningField: 'reasoning_content',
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
    reasoningField: 'reasoning_content',
  },
  ollama: {
    name: 'Ollama',
    urls: [{ url: 'http://localhost:11434/v1' }],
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
