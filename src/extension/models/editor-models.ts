// The models that VS Code's extensions offer, such as Copilot's, as a port of the engine.
import * as vscode from 'vscode';
import type { EditorModels } from '../../engine/models/editor-models.ts';
import { ModelError } from '../../engine/models/model.ts';

/** Two vendors may offer a model of one id. */
function nameOf({ vendor, id }: vscode.LanguageModelChat): string {
  return `${vendor}/${id}`;
}

export const editorModels: EditorModels = {
  async list() {
    const all = await vscode.lm.selectChatModels();
    return all.map((chat) => ({ model: nameOf(chat), title: chat.name }));
  },

  async open(model) {
    // With its vendor, no other extension has to be started and asked.
    const [vendor] = model.split('/');
    const offered = await vscode.lm.selectChatModels({ vendor });
    const chat = offered.find((each) => nameOf(each) === model);
    if (!chat) throw new ModelError({ code: 'editor-no-model', args: { model } });
    const { EditorChat } = await import('./editor-chat.ts');
    return new EditorChat(model, chat);
  },
};
