// Takes the replies of rigs/services/contract.ts. With none left, it repeats what it was told.
const vscode = require('vscode');

const MODEL = {
  id: 'parrot',
  name: 'Parrot',
  family: 'parrot',
  version: '1',
  maxInputTokens: 20_000,
  maxOutputTokens: 1000,
  capabilities: { toolCalling: true },
};

const named = (name, error) => Object.assign(error, { name });

/** In the forms that Copilot gives them. */
const FAULTS = {
  'editor-consent': () => vscode.LanguageModelError.NoPermissions('Not allowed.'),
  'editor-blocked': () => vscode.LanguageModelError.Blocked('Too many requests.'),
  'editor-no-model': () => vscode.LanguageModelError.NotFound('Gone.'),
  'editor-quota': () => named('ChatQuotaExceeded', new vscode.LanguageModelError('Used up.')),
  'editor-failed': () => new Error('Something else.'),
  'rate-limit': () => named('ChatRateLimited', new Error('Wait a little.')),
  overflow: () => new Error('Message exceeds token limit.'),
  filtered: () => new Error('Response got filtered.'),
};

const textIn = (parts) => parts.map(({ value = '' }) => value).join('');

function seenIn({ role, content }) {
  const results = content.filter((part) => part instanceof vscode.LanguageModelToolResultPart);
  if (results.length > 0) {
    return results.map((part) => ({ role: 'tool', call: part.callId, text: textIn(part.content) }));
  }
  if (role === vscode.LanguageModelChatMessageRole.User) {
    // A message's parts have nothing between them, so each is a message to the checks.
    return content.map(({ value }) => ({ role: 'user', text: value }));
  }
  const calls = content
    .filter((part) => part instanceof vscode.LanguageModelToolCallPart)
    .map(({ callId, name, input }) => ({ id: callId, name, input }));
  return { role: 'assistant', text: textIn(content), calls };
}

exports.activate = ({ subscriptions }) => {
  const replies = [];
  let seen;
  let callCount = 0;

  async function provideLanguageModelChatResponse(_, sent, options, progress) {
    const messages = sent.flatMap(seenIn);
    seen = { messages, tools: (options.tools ?? []).map(({ name }) => name) };
    const echo = { text: `Parrot heard: ${messages.at(-1).text.split('\n')[0]}` };
    const { text, hold, fault, calls = [] } = replies.shift() ?? echo;
    if (text) progress.report(new vscode.LanguageModelTextPart(text));
    await hold;
    if (fault) throw FAULTS[fault]();
    for (const [name, input] of calls) {
      progress.report(new vscode.LanguageModelToolCallPart(`call_${++callCount}`, name, input));
    }
  }

  subscriptions.push(
    vscode.lm.registerLanguageModelChatProvider('scripted', {
      provideLanguageModelChatInformation: () => [MODEL],
      provideLanguageModelChatResponse,
      provideTokenCount: async (_, text) => Math.ceil(text.length / 4),
    }),
  );
  return { script: (...more) => void replies.push(...more), seen: () => seen };
};
