import type { LoadedConfig } from '../config/load.ts';
import type { Config } from '../config/schema.ts';
import { chosenModel, defaultName } from '../models/chosen.ts';
import { lookUpWindow } from '../models/context-window.ts';
import type { ModelRequest } from '../models/model.ts';
import type { Verdict, Visit } from './finding.ts';
import type { Patient } from './patient.ts';

/** Below this, the instructions, the tools and a reply leave no room for one file of 400 lines. */
const LEAST_CONTEXT_TOKENS = 8000;

/** One request proves the address, the key, the balance and the calling of tools. */
const PROBE: ModelRequest = {
  system: 'This is a test of tool calling.',
  tools: [
    {
      name: 'ping',
      description: 'Sends a word back.',
      inputSchema: { type: 'object', properties: { word: { type: 'string' } }, required: ['word'] },
    },
  ],
  messages: [{ role: 'user', text: 'Call the tool ping with the word "ok".' }],
  maxOutputTokens: 256,
  onDelta: () => {},
};

export function modelNames(config: Config): string[] {
  return [...new Set([defaultName(config) ?? [], Object.keys(config.models)].flat())];
}

export async function checkModels(
  { t, signal, check, report, verdictOn }: Visit,
  { models }: Patient,
  config: LoadedConfig,
): Promise<void> {
  async function examine(name: string): Promise<Verdict> {
    const model = await models.configured(config, { model: name });
    const { calls, truncated } = await model.complete({ ...PROBE, signal });
    const chosen = chosenModel(config, { model: name });
    const connection = !model.contextTokens && (await models.connection(config, chosen));
    if (chosen && connection) await lookUpWindow({ ...connection, model: chosen.model });

    const limit = model.contextTokens;
    if (limit && limit < LEAST_CONTEXT_TOKENS) {
      const small = t('Its context of {0} tokens is too small. Give it 32768 or more.', limit);
      const how = t('For Ollama, set OLLAMA_CONTEXT_LENGTH and restart it.');
      const text = chosen?.provider === 'ollama' ? `${small} ${how}` : small;
      return { status: 'failed', text, fix: 'model' };
    }
    if (calls.length === 0 && !truncated) {
      const text = t('It answers, but did not call a tool when told to. Belay needs that.');
      return { status: 'warning', text, fix: 'model' };
    }
    const answers =
      calls.length > 0
        ? t('It answers, and calls tools.')
        : t('It answers, but its answer was too long to test tool calls.');
    const context = limit ? t('Context: {0} tokens.', limit) : t('Its context size is unknown.');
    return { status: 'ok', text: `${answers} ${context}` };
  }

  const names = modelNames(config);
  if (names.length === 0) report({ area: 'model', ...verdictOn({ code: 'no-model' }) });
  await Promise.all(names.map((name) => check({ area: 'model', name }, () => examine(name))));
}
