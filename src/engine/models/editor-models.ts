import type { Model } from './model.ts';

export interface EditorModel {
  /** What the config calls it, such as `copilot/gpt-5`. */
  model: string;
  title: string;
}

/** The models that the editor offers, such as those of a Copilot subscription. */
export interface EditorModels {
  list(): Promise<EditorModel[]>;
  /** Rejects with a `ModelError` if there is no such model. */
  open(model: string): Promise<Model>;
}
