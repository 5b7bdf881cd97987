import { patienceFor } from '../client-options.ts';
import type { Model, ModelSpec } from '../model.ts';
import { anthropicClient } from './client.ts';
import { MessagesModel } from './messages-model.ts';

export function directModel(spec: ModelSpec): Model {
  return new MessagesModel(spec, anthropicClient(spec, patienceFor(spec)));
}
