// A request in the shape of VS Code's language model API, which has no system role and no images.
import * as vscode from 'vscode';
import type { ModelMessage } from '../../engine/conversation/request.ts';
import type { ModelRequest } from '../../engine/models/model.ts';
import { portableId, sendable, wellFormed } from '../../engine/models/wire.ts';

const { User, Assistant } = vscode.LanguageModelChatMessageRole;
const NO_IMAGES = '<note>The images are left out, as you cannot see them.</note>';
/** The strictest service behind this API takes no longer id. */
const MAX_ID_LENGTH = 40;

function textPart(text: string): vscode.LanguageModelTextPart {
  return new vscode.LanguageModelTextPart(sendable(text));
}

function partsOf(message: ModelMessage): vscode.LanguageModelInputPart[] {
  switch (message.role) {
    case 'user':
      return [textPart(message.images ? `${message.text}\n\n${NO_IMAGES}` : message.text)];
    case 'tool': {
      const id = portableId(message.call, MAX_ID_LENGTH);
      return [new vscode.LanguageModelToolResultPart(id, [textPart(message.text)])];
    }
    case 'assistant': {
      const calls = message.calls.map((call) => {
        const { name, arguments: json } = wellFormed(call);
        const id = portableId(call.id, MAX_ID_LENGTH);
        return new vscode.LanguageModelToolCallPart(id, name, JSON.parse(json));
      });
      return message.text.trim() || calls.length === 0 ? [textPart(message.text), ...calls] : calls;
    }
  }
}

export function editorMessages({
  system,
  messages,
}: ModelRequest): vscode.LanguageModelChatMessage[] {
  const instructions = textPart(`<instructions>\n${system}\n</instructions>\n\n`);
  const sent = [new vscode.LanguageModelChatMessage(User, [instructions])];
  messages.forEach((message, index) => {
    // The instructions open the first message, and the results of one reply make one message.
    const before = messages[index - 1]?.role ?? 'user';
    const role = message.role === 'assistant' ? Assistant : User;
    if (message.role === before) sent.at(-1)?.content.push(...partsOf(message));
    else sent.push(new vscode.LanguageModelChatMessage(role, partsOf(message)));
  });
  return sent;
}
