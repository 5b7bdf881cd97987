// Tokens that say what they are, in the formats that their vendors document.
import { endOf, matchAt, matches, type Span, textBefore } from './spans.ts';
import { isPlaceholder, looksGenerated } from './values.ts';

/** Each is how a token starts, as the source of a pattern, and the rest of it. */
const FORMATS: Record<string, [start: string, rest: RegExp]> = {
  'OpenAI, Anthropic, DeepSeek, Qwen, Moonshot, OpenRouter': ['sk-', /[\w-]{20,}/y],
  'JSON Web Token': ['eyJ', /[\w-]{8,}(?:\.[\w-]*){2,4}/y],
  GitHub: ['gh[pousr]_', /\w{30,}/y],
  'GitHub, fine-grained': ['github_pat_', /\w{30,}/y],
  GitLab: ['gl(?:pat|dt|rt|ptt|cbt|oas)-', /[\w-]{20,}(?:\.\w\w\.\w{9})?/y],
  Grafana: ['gl(?:sa|c)_', /[\w+/=]{32,}/y],
  AWS: ['A[KS]IA', /[A-Z\d]{16}\b/y],
  'Alibaba Cloud': ['LTAI', /[A-Za-z\d]{12,20}\b/y],
  'Tencent Cloud': ['AKID', /[A-Za-z\d]{32,}/y],
  Volcengine: ['AKLT', /[\w-]{32,}/y],
  'Google API': ['AIza', /[\w-]{35,}/y],
  'Google OAuth': ['ya29\\.', /[\w.-]{30,}/y],
  'Google OAuth client': ['GOCSPX-', /[\w-]{24,}/y],
  Slack: ['x(?:ox[abeprs]|app)-', /\d[\w-]{18,}/y],
  Stripe: ['[sr]k_(?:live|test)_', /\w{20,}/y],
  'Stripe webhook': ['whsec_', /[\w+/=]{24,}/y],
  npm: ['npm_', /[A-Za-z\d]{36,}/y],
  PyPI: ['pypi-', /AgE[\w-]{50,}/y],
  'Docker Hub': ['dckr_[po]at_', /[\w-]{24,}/y],
  'Hugging Face': ['hf_', /[A-Za-z\d]{34,}/y],
  Groq: ['gsk_', /[A-Za-z\d]{48,}/y],
  xAI: ['xai-', /[A-Za-z\d]{60,}/y],
  SendGrid: ['SG\\.', /[\w-]{22}\.[\w-]{43,}/y],
  Shopify: ['shp(?:at|ca|pa|ss)_', /[a-f\d]{32,}/y],
  DigitalOcean: ['do[opr]_v1_', /[a-f\d]{64,}/y],
  Vault: ['hv[sbr]\\.', /[\w-]{24,}/y],
  Atlassian: ['ATATT', /[\w=-]{100,}/y],
  'A password hash in a shadow or htpasswd file': [
    '\\$(?:[156y]|2[aby]|apr1)\\$',
    /[\w./=]{1,40}\$[\w./$+=]{22,}/y,
  ],
  age: ['AGE-SECRET-KEY-', /[A-Z\d]{59,}/y],
};

const STARTS = Object.values(FORMATS).map(([start]) => start);
const ANY_START = new RegExp(`(?:${STARTS.join('|')})`, 'g');
const RULES = Object.values(FORMATS).map(([start, rest]) => ({
  start: new RegExp(`^${start}$`),
  rest,
}));
/** No letter or digit touches a token's left side, unless it ends an escape or a terminal's code. */
const INSIDE_WORD =
  /(?<!\\[nrt]|\\u[\da-f]{4}|(?:%|\\x)[\da-f]{2}|\[[\d;]{0,12}[mK])(?<=[a-z\d])$/i;
const WORD = /[\w-]*/y;

export function findTokens(text: string, found: Span[]): void {
  let searched = 0;
  for (const match of matches(ANY_START, text)) {
    const start = match.index;
    if (start < searched || INSIDE_WORD.test(textBefore(text, start, 16))) continue;
    const rule = RULES.find((each) => each.start.test(match[0]));
    const rest = rule && matchAt(rule.rest, text, endOf(match));
    searched = endOf(rest ?? matchAt(WORD, text, start) ?? match);
    if (rest && isReal(match[0], rest[0])) found.push({ start, end: searched });
  }
}

/** Documents show `ghp_xxxx…`, and a style sheet has `sk-fading-circle-spinner`. */
function isReal(start: string, rest: string): boolean {
  return start === 'sk-' ? looksGenerated(rest) && !isBlank(rest) : !isBlank(rest);
}

function isBlank(rest: string): boolean {
  return rest.endsWith('EXAMPLE') || (isPlaceholder(rest) && !looksGenerated(rest));
}
