// How the services word each fault. A status alone seldom tells which it is.

export const OVERFLOW =
  /context_length_exceeded|exceeds? (the )?(available )?context|maximum context length|range of input length|exceeded model token limit|exceed_context_size|input token count|(prompt|input) is too long|maximum model length|context (length|size) (of only|has been exceeded)|greater than the context length/i;
/** How each service's overflow names the window. */
export const WINDOWS = [
  /maximum (?:context|model) length (?:is|of) (\d+)/i,
  /\d+(?: tokens)? > (\d+)/,
  /input length should be \[\d+, (\d+)\]/i,
  /(?:token limit:|tokens allowed|context length of only|configured limit of) \(?(\d+)/i,
  /(?:n_ctx"?: ?|context size \()(\d+)/,
];
export const NO_BALANCE =
  /insufficient[ _](quota|balance|credits)|exceeded_current_quota|arrearage|credit balance is too low|余额不足/i;
export const NO_SUCH_MODEL =
  /model.{0,200}(not[ _](found|exist)|does not exist)|(invalid|unknown|not a valid|not found the) model|no endpoints found for|not_found_error.{0,20} model:|model identifier is invalid|DeploymentNotFound/i;
export const NO_TOOLS = /(not|that) support tool|requires --(enable-auto-tool-choice|jinja)/i;
export const NEEDS_RESPONSES = /(use|only supported in) \/?v1\/responses/i;
/** Gemini says this with a 400, and Bedrock with a 403. */
export const WRONG_KEY = /api key (not|is) valid|valid api key|bearer token has expired/i;
export const WRONG_AWS_CREDENTIALS = /security token included|signature (we calculated|expired)/i;
export const FILTERED = /content_filter|data_inspection_failed|policy_violation/i;
