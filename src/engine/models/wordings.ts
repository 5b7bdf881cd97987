// How the services word each fault. A status alone seldom tells which it is.
import { anyOf } from '../regexps.ts';

export const OVERFLOW = anyOf(
  [
    /context_length_exceeded|exceed_context_size/,
    /exceeds? (the )?(available )?context|greater than the context length/,
    /context (length|size|window) (of only|has been exceeded|exceeds)/,
    /maximum (context|model|prompt) length/,
    /(prompt|input) (is too long|token count|exceeds max length)/,
    /range of input length|exceeded model token limit|reduce the length of the messages/,
  ],
  'i',
);
/** How each service's overflow names the window. */
export const WINDOWS = [
  /maximum (?:context|model|prompt) length (?:is|of) (\d+)/i,
  /\d+(?: tokens)? > (\d+)/,
  /input length should be \[\d+, (\d+)\]/i,
  /(?:token limit:|tokens allowed|context length of only|(?:configured|exceeds the) limit of) \(?(\d+)/i,
  /(?:n_ctx"?: ?|context size \()(\d+)/,
];
/** Qwen gives this the code that OpenAI has for no balance. Only the link tells them apart. */
export const TOKENS_A_MINUTE = /error-code#token-limit/;
export const NO_BALANCE = anyOf(
  [
    /insufficient[ _](quota|balance|credits)|exceeded_current_quota/,
    /arrearage|credit balance is too low|余额不足/,
  ],
  'i',
);
export const NO_SUCH_MODEL = anyOf(
  [
    /model.{0,200}(not[ _](found|exist)|does not exist)/,
    /(invalid|unknown|not a valid|not found the) model/,
    /no endpoints found for|not_found_error.{0,20} model:/,
    /model identifier is invalid|DeploymentNotFound/,
  ],
  'i',
);
export const NO_TOOLS = /(not|that) support tool|requires --(enable-auto-tool-choice|jinja)/i;
export const NEEDS_RESPONSES = /(use|only supported in) \/?v1\/responses/i;
/** Gemini says this with a 400, and Bedrock with a 403. */
export const WRONG_KEY = /api key (not|is) valid|valid api key|bearer token has expired/i;
export const WRONG_AWS_CREDENTIALS = /security token included|signature (we calculated|expired)/i;
export const BAD_SIGNATURE =
  /signature|encrypted.content|blocks.* cannot be modified|cannot contain .thinking/i;
export const ABOUT_REASONING = /reasoning|think|effort/i;
export const FILTERED = /content_filter|data_inspection_failed|policy_violation/i;
