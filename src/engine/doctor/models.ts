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
  const names = new Set([defaultName(config), ...Object.keys(config.models)]);
  return [...names].filter((name) => name !== undefined);
}

interface Probed {
  hasCalled: boolean;
  truncated?: boolean;
  contextTokens: number | undefined;
  provider: string | undefined;
}

async function probe(
  { models }: Patient,
  config: LoadedConfig,
  name: string,
  signal: AbortSignal,
): Promise<Probed> {
  const model = await models.configured(config, { model: name });
  const { calls, truncated } = await model.complete({ ...PROBE, signal });
  const chosen = chosenModel(config, { model: name });
  // A turn does not wait for this look-up, whose answer then shows in `model.contextTokens`.
  const connection = !model.contextTokens && (await models.connection(config, chosen));
  if (chosen && connection) await lookUpWindow({ ...connection, model: chosen.model });
  const { contextTokens } = model;
  return { hasCalled: calls.length > 0, truncated, contextTokens, provider: chosen?.provider };
}

function judge({ t }: Visit, { hasCalled, truncated, contextTokens, provider }: Probed): Verdict {
  if (contextTokens && contextTokens < LEAST_CONTEXT_TOKENS) {
    const small = t(
      'Its context of {0} tokens is too small. Give it 32768 or more.',
      contextTokens,
    );
    const how = t('For Ollama, set OLLAMA_CONTEXT_LENGTH and restart it.');
    const text = provider === 'ollama' ? `${small} ${how}` : small;
    return { status: 'failed', text, fix: 'model' };
  }
  if (!hasCalled && !truncated) {
    const text = t('It answers, but did not call a tool when told to. Belay needs that.');
    return { status: 'warning', text, fix: 'model' };
  }
  const answers = hasCalled
    ? t('It answers, and calls tools.')
    : t('It answers, but its answer was too long to test tool calls.');
  const context = contextTokens
    ? t('Context: {0} tokens.', contextTokens)
    : t('Its context size is unknown.');
  return { status: 'ok', text: `${answers} ${context}` };
}

export async function checkModels(
  visit: Visit,
  engine: Patient,
  config: LoadedConfig,
): Promise<void> {
  const { signal, check, report, verdictOn } = visit;
  const examine = async (name: string): Promise<Verdict> =>
    judge(visit, await probe(engine, config, name, signal));

  const names = modelNames(config);
  if (names.length === 0) report({ area: 'model', ...verdictOn({ code: 'no-model' }) });
  await Promise.all(names.map((name) => check({ area: 'model', name }, () => examine(name))));
}
