import * as vscode from 'vscode';
import type { ToolCall, Usage } from '../../engine/conversation/events.ts';
import { errorText, type ProblemCode } from '../../engine/conversation/messages.ts';
import {
  type Model,
  ModelError,
  type ModelReply,
  type ModelRequest,
} from '../../engine/models/model.ts';
import { unlessAborted } from '../../engine/waiting.ts';
import { editorMessages } from './editor-messages.ts';

const MAX_DETAIL = 500;
/** By an error's code, name and words. Copilot tells its quota and its rate limit by the name. */
const FAULTS: [RegExp, ProblemCode][] = [
  [/^NoPermissions /, 'editor-consent'],
  [/^NotFound |model_not_supported/, 'editor-no-model'],
  [/quota/i, 'editor-quota'],
  [/^Blocked /, 'editor-blocked'],
  [/rate.?limit/i, 'rate-limit'],
  [/exceeds? (the )?(token limit|limit of|context)|prompt is too long/i, 'overflow'],
  [/got filtered|content.filter/i, 'filtered'],
];

function textOf(calls: ToolCall[]): string {
  return calls.map((call) => call.name + call.arguments).join('\n');
}

function allSent({ system, tools, messages }: ModelRequest): string {
  const said = messages.map((each) => each.text + ('calls' in each ? textOf(each.calls) : ''));
  return [system, JSON.stringify(tools), ...said].join('\n');
}

/** A model behind VS Code's language model API. */
export class EditorChat implements Model {
  readonly name: string;
  readonly contextTokens: number;
  readonly #chat: vscode.LanguageModelChat;

  constructor(name: string, chat: vscode.LanguageModelChat) {
    this.name = name;
    this.contextTokens = chat.maxInputTokens;
    this.#chat = chat;
  }

  async complete(request: ModelRequest): Promise<ModelReply> {
    const { signal = new AbortController().signal } = request;
    signal.throwIfAborted();
    const source = new vscode.CancellationTokenSource();
    try {
      // Neither the dialog that asks for consent nor every provider heeds the token.
      return await unlessAborted(this.#ask(request, source.token), signal);
    } catch (error) {
      source.cancel();
      signal.throwIfAborted();
      throw error instanceof ModelError ? error : this.#explain(error);
    } finally {
      source.dispose();
    }
  }

  async #ask(request: ModelRequest, token: vscode.CancellationToken): Promise<ModelReply> {
    const { tools, messages, maxOutputTokens, signal, onDelta } = request;
    const options = {
      justification: vscode.l10n.t('Belay sends your conversation to the model that you picked.'),
      tools,
      modelOptions: maxOutputTokens ? { max_tokens: maxOutputTokens } : undefined,
    };
    const response = await this.#chat.sendRequest(editorMessages(request), options, token);
    const sent = this.#count(allSent(request));
    const calls: ToolCall[] = [];
    let text = '';
    for await (const part of response.stream) {
      signal?.throwIfAborted();
      if (part instanceof vscode.LanguageModelTextPart && part.value) {
        text += part.value;
        onDelta('text', part.value);
      } else if (part instanceof vscode.LanguageModelToolCallPart) {
        calls.push({ id: part.callId, name: part.name, arguments: JSON.stringify(part.input) });
      }
    }
    if (!text && calls.length === 0) throw this.#fault('empty-reply');
    const usage = usageOf(await sent, await this.#count(text + textOf(calls)));
    const warning = { code: 'no-images', args: { model: this.name } } as const;
    const hasImages = messages.some((message) => 'images' in message);
    return { calls, truncated: false, usage, warning: hasImages ? warning : undefined };
  }

  /** The API reports no usage, but counts a text with the model's own tokenizer. */
  async #count(text: string): Promise<number | undefined> {
    try {
      return await this.#chat.countTokens(text);
    } catch {
      return undefined;
    }
  }

  #explain(error: unknown): ModelError {
    const { code, name } = Object(error) as Partial<vscode.LanguageModelError>;
    const detail = errorText(error).slice(0, MAX_DETAIL);
    const known = FAULTS.find(([sign]) => sign.test(`${code} ${name} ${detail}`));
    return this.#fault(known?.[1] ?? 'editor-failed', detail);
  }

  #fault(code: ProblemCode, detail?: string): ModelError {
    const args = { model: this.name, service: this.#chat.vendor };
    const isPassing = code === 'rate-limit' || code === 'empty-reply';
    return new ModelError({ code, args, detail }, isPassing ? {} : undefined);
  }
}

function usageOf(input: number | undefined, output = 0): Usage | undefined {
  return input === undefined ? undefined : { input, output, cached: 0 };
}
