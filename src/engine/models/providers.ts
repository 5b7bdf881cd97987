// The services that Belay has presets for. Adding one is adding a row.

/** The wire formats, each with its own adapter. */
export const APIS = ['chat', 'responses', 'anthropic', 'bedrock'] as const;
export type Api = (typeof APIS)[number];

/** How chat completions are told to reason. `reasoning.ts` has the fields of each. */
export type ReasoningDialect = 'effort' | 'thinking' | 'budget' | 'template' | 'router';

export interface Provider {
  name: string;
  /** Without it, chat completions. */
  api?: Api;
  /** The first is the default. Keys often work in one region only. */
  urls: { url: string; region?: string }[];
  /** What the URL looks like, where the user must give it. */
  urlHint?: string;
  /** Tells the service by a host that is not among `urls`. */
  hosts?: RegExp;
  /** People run it themselves, most often on this machine. */
  local?: boolean;
  /** Where to get a key. A service without this page may do without a key. */
  keyPage?: string;
  /** The variable in which the service's own tools look for the key. */
  keyVariable?: string;
  /** Takes the key in this header, and not as a bearer token. */
  keyHeader?: string;
  /** What chat completions call the output limit here, if not `max_tokens`. */
  limitField?: 'max_completion_tokens';
  /** Without it, `effort`. */
  reasoning?: ReasoningDialect;
  /** Where it tells the size of a model's context. The path starts from the API's `/v1`. */
  window?: { path: string; field: string };
  /** Wants `reasoning_content` on every past reply, even where there was none. */
  needsReasoning?: boolean;
  /** Wants a signature on past calls, and takes this for those of another model. */
  foreignSignature?: object;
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
    keyVariable: 'DEEPSEEK_API_KEY',
    reasoning: 'thinking',
    needsReasoning: true,
  },
  qwen: {
    name: 'Qwen',
    urls: [
      { url: 'https://dashscope.aliyuncs.com/compatible-mode/v1', region: 'China' },
      { url: 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1', region: 'International' },
    ],
    hosts: /\.maas\.aliyuncs\.com$/,
    keyPage: 'https://www.alibabacloud.com/help/en/model-studio/get-api-key',
    keyVariable: 'DASHSCOPE_API_KEY',
    reasoning: 'budget',
  },
  moonshot: {
    name: 'Moonshot',
    urls: [
      { url: 'https://api.moonshot.ai/v1', region: 'International' },
      { url: 'https://api.moonshot.cn/v1', region: 'China' },
    ],
    keyPage: 'https://platform.moonshot.ai/console/api-keys',
    keyVariable: 'MOONSHOT_API_KEY',
    reasoning: 'thinking',
    window: { path: '/models', field: 'context_length' },
    needsReasoning: true,
  },
  openai: {
    name: 'OpenAI',
    api: 'responses',
    urls: [{ url: 'https://api.openai.com/v1' }],
    keyPage: 'https://platform.openai.com/api-keys',
    keyVariable: 'OPENAI_API_KEY',
    limitField: 'max_completion_tokens',
  },
  anthropic: {
    name: 'Anthropic',
    api: 'anthropic',
    urls: [{ url: 'https://api.anthropic.com' }],
    keyPage: 'https://platform.claude.com/settings/keys',
    keyVariable: 'ANTHROPIC_API_KEY',
    window: { path: '/models/{model}', field: 'max_input_tokens' },
  },
  gemini: {
    name: 'Gemini',
    urls: [{ url: 'https://generativelanguage.googleapis.com/v1beta/openai' }],
    keyPage: 'https://aistudio.google.com/apikey',
    keyVariable: 'GEMINI_API_KEY',
    foreignSignature: { google: { thought_signature: 'skip_thought_signature_validator' } },
  },
  azure: {
    name: 'Azure OpenAI',
    urls: [],
    urlHint: 'https://RESOURCE.openai.azure.com/openai/v1',
    hosts: /\.openai\.azure\.com$/,
    keyPage: 'https://ai.azure.com',
    keyVariable: 'AZURE_OPENAI_API_KEY',
    keyHeader: 'api-key',
    limitField: 'max_completion_tokens',
  },
  bedrock: {
    name: 'Amazon Bedrock',
    api: 'bedrock',
    urls: [],
    urlHint: 'https://bedrock-runtime.REGION.amazonaws.com',
    keyVariable: 'AWS_BEARER_TOKEN_BEDROCK',
  },
  openrouter: {
    name: 'OpenRouter',
    urls: [{ url: 'https://openrouter.ai/api/v1' }],
    keyPage: 'https://openrouter.ai/keys',
    keyVariable: 'OPENROUTER_API_KEY',
    reasoning: 'router',
    window: { path: '/models', field: 'context_length' },
  },
  ollama: {
    name: 'Ollama',
    urls: [{ url: 'http://localhost:11434/v1' }],
    local: true,
    window: { path: '/../api/ps', field: 'context_length' },
    holdsCalls: true,
    cutsPrompt: true,
  },
  lmstudio: {
    name: 'LM Studio',
    urls: [{ url: 'http://localhost:1234/v1' }],
    local: true,
    window: { path: '/../api/v0/models', field: 'loaded_context_length' },
  },
  llamacpp: {
    name: 'llama.cpp',
    urls: [{ url: 'http://localhost:9931/v1' }, { url: 'http://localhost:8080/v1' }],
    local: true,
    reasoning: 'template',
    window: { path: '/../props', field: 'n_ctx' },
  },
  vllm: {
    name: 'vLLM',
    urls: [{ url: 'http://localhost:8000/v1' }],
    local: true,
    reasoning: 'template',
    window: { path: '/models', field: 'max_model_len' },
  },
  /** The editor's language model API. Its adapter is in the extension. */
  vscode: { name: 'VS Code', urls: [] },
  compatible: { name: 'OpenAI-compatible', urls: [], urlHint: 'https://HOST/v1' },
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
  /** For a gateway, or a service that speaks several. Without it, the provider's own. */
  api?: Api;
}

/** All kinds of servers listen on these. */
const COMMON_PORTS = ['8000', '8080'];
const BEDROCK_URL = /^https:\/\/bedrock-runtime\.[\w-]+\.amazonaws\.com$/;

function providerAt(baseUrl: string): ProviderId {
  // Below its root, Bedrock serves other formats.
  if (BEDROCK_URL.test(baseUrl)) return 'bedrock';
  const { host, port } = new URL(baseUrl);
  const serves = ({ url }: { url: string }): boolean => {
    const preset = new URL(url);
    // A server that people run themselves is known by its port, on any machine.
    return preset.port
      ? preset.port === port && !COMMON_PORTS.includes(port)
      : preset.host === host;
  };
  const isAt = (id: ProviderId): unknown =>
    PROVIDERS[id].urls.some(serves) || PROVIDERS[id].hosts?.test(host);
  return PROVIDER_IDS.find(isAt) ?? 'compatible';
}

export function awsRegion(): string | undefined {
  return process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION;
}

function defaultUrl(provider: ProviderId): string | undefined {
  const region = provider === 'bedrock' && awsRegion();
  return region
    ? `https://bedrock-runtime.${region}.amazonaws.com`
    : PROVIDERS[provider].urls[0]?.url;
}

/** The service that a config names, by preset, by URL or by both. */
export function connectionTarget(config: Partial<Target>): Target | undefined {
  const url = config.baseUrl ?? (config.provider && defaultUrl(config.provider));
  if (!url) return undefined;
  // People often paste the whole endpoint.
  const baseUrl = url.replace(/(\/chat\/completions|\/responses|\/messages)?\/*$/, '');
  const named = config.provider === 'compatible' ? undefined : config.provider;
  return { provider: named ?? providerAt(baseUrl), baseUrl };
}

export function apiOf({ api, provider }: Connection): Api {
  return api ?? PROVIDERS[provider].api ?? 'chat';
}
