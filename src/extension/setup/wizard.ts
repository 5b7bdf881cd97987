// The first run, and later changes: provider, URL, key, model, connection test.
import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import type { ModelSettings } from '../../engine/config/model-schema.ts';
import { variableIn } from '../../engine/config/schema.ts';
import {
  type Problem,
  type Remedy,
  remedyFor,
  toProblem,
} from '../../engine/conversation/messages.ts';
import type { ModelChoice } from '../../engine/conversation/model-choice.ts';
import { chosenModel, hasOwnService } from '../../engine/models/chosen.ts';
import type { ModelSpec } from '../../engine/models/model.ts';
import { belayKeyFor, keyInEnvironment } from '../../engine/models/models.ts';
import { PROVIDERS } from '../../engine/models/providers.ts';
import { forwardingAdvice } from '../../webview/text/forwarding.ts';
import { say, sentences } from '../../webview/text/language.ts';
import { thisMachine } from '../machine.ts';
import { editorModels } from '../models/editor-models.ts';
import { flash, inform, withCancel } from '../notices.ts';
import { plainText } from '../plain-text.ts';
import { readableConfig } from '../readable-config.ts';
import { askAddress } from './ask-address.ts';
import { isSameService, saveSetup, type Setup, setupOf } from './config.ts';
import type { Keys } from './keys.ts';
import { pickModel } from './model-picker.ts';
import { pickProvider } from './provider-picker.ts';
import { stepTitle } from './step-title.ts';

interface Parts {
  belay: Belay;
  keys: Keys;
}

/** Nothing of it is stored before the last step. */
interface Draft extends Setup {
  /** The key for `baseUrl`, and no other. */
  apiKey?: string;
  /** The default service, if the draft is of another. */
  beside?: ModelSettings;
  /** What sent the user back to the step that they are at. */
  problem?: Problem;
}

export type StepName = 'provider' | 'address' | 'key' | 'model' | 'test' | 'save';
/** Fills in its part of the draft and names the next step, or none if the user gave up. */
type Step = (draft: Draft, parts: Parts) => Promise<StepName | undefined>;

const chooseProvider: Step = async (draft, { belay, keys }) => {
  const picked = await pickProvider();
  if (!picked) return undefined;
  const current = setupOf(readableConfig(belay));
  const isCurrent = current.provider === picked.provider && !picked.baseUrl && !picked.variable;
  const blank = { ...setupOf(), apiKey: undefined, beside: undefined, problem: undefined };
  Object.assign(draft, blank, isCurrent ? current : picked, { model: '' });
  if (picked.baseUrl) draft.apiKey = await keys.get(picked.baseUrl);
  if (picked.provider === 'vscode') return 'model';
  return picked.baseUrl ? stepWithoutKey(draft) : 'address';
};

const chooseAddress: Step = async (draft, { keys }) => {
  const target = await askAddress(draft, draft.problem);
  if (!target) return undefined;
  // What was set for one URL does not go along to another.
  if (draft.baseUrl && draft.baseUrl !== target.baseUrl) draft.variable = draft.api = undefined;
  Object.assign(draft, target, { apiKey: await keys.get(target.baseUrl), problem: undefined });
  return PROVIDERS[draft.provider].local || draft.variable ? stepWithoutKey(draft) : 'key';
};

function keyHint({ provider, apiKey, variable }: Draft): string {
  if (apiKey || variable) {
    return vscode.l10n.t('Paste a key, or leave this empty to keep the one you gave');
  }
  if (provider === 'bedrock') {
    return vscode.l10n.t('Paste a Bedrock API key, or leave this empty to use your AWS sign-in');
  }
  if (PROVIDERS[provider].keyPage) return vscode.l10n.t('Paste a key');
  return vscode.l10n.t('Paste a key, or leave this empty if none is needed');
}

/** The variable that would be used in place of a key that is typed now. */
function overridingVariable(draft: Draft): string | undefined {
  if (draft.beside) return draft.variable && variableIn(draft.variable);
  return belayKeyFor(draft) ? 'BELAY_API_KEY' : undefined;
}

/** No key is needed, but the user is told before `BELAY_API_KEY` would go to this service. */
function stepWithoutKey(draft: Draft): StepName {
  return overridingVariable(draft) ? 'key' : 'model';
}

const askKey: Step = async (draft) => {
  const { keyPage } = PROVIDERS[draft.provider];
  const overriding = overridingVariable(draft);
  const advice = [
    draft.problem && plainText(say(draft.problem)),
    overriding && vscode.l10n.t('{0} is set, and is used in place of this key.', overriding),
    vscode.l10n.t(
      'VS Code keeps the key in its secret storage, for {0} alone.',
      new URL(draft.baseUrl).host,
    ),
    keyPage && vscode.l10n.t('[Get a key]({0})', keyPage),
  ];
  const typed = await vscode.window.showInputBox({
    title: stepTitle(vscode.l10n.t('API Key')),
    prompt: sentences(...advice),
    placeHolder: keyHint(draft),
    password: true,
    ignoreFocusOut: true,
  });
  if (typed === undefined) return undefined;
  if (typed.trim()) draft.apiKey = typed.trim();
  if (typed.trim() && !draft.beside) draft.variable = undefined;
  draft.problem = undefined;
  return draft.model ? 'test' : 'model';
};

/** With the key that a turn would use. */
function specOf({ provider, baseUrl, api, model, variable, apiKey, beside }: Draft): ModelSpec {
  const service = { provider, baseUrl, apiKey: variable };
  const key = keyInEnvironment(beside ?? service, service) || apiKey;
  return { provider, baseUrl, api, model, apiKey: key?.trim() };
}

const chooseModel: Step = async (draft, { belay }) => {
  const { provider } = draft;
  async function list(signal: AbortSignal): Promise<string[]> {
    if (provider === 'vscode') return (await editorModels.list()).map(({ model }) => model);
    // Azure lists what could be deployed, and takes only the names of deployments.
    return provider === 'azure' ? [] : belay.models.list(specOf(draft), signal);
  }
  const picked = await pickModel({ provider, current: readableConfig(belay)?.model, list });
  if (!picked) return undefined;
  if ('otherService' in picked) return 'provider';
  if ('problem' in picked) {
    draft.problem = picked.problem;
    return remedyFor(picked.problem) === 'key' ? 'key' : 'address';
  }
  draft.model = picked.model;
  // A test would count against a subscription's requests.
  return provider === 'vscode' ? 'save' : 'test';
};

type Way = [label: string, step: StepName];
const WAYS_BACK: Partial<Record<Remedy, Way>> = {
  key: [vscode.l10n.t('Change Key'), 'key'],
  model: [vscode.l10n.t('Choose Another Model'), 'model'],
};

async function askHowToGoOn(problem: Problem, { beside }: Draft): Promise<StepName | undefined> {
  const remedy = remedyFor(problem);
  const back: Way = (remedy && WAYS_BACK[remedy]) ?? [vscode.l10n.t('Check the URL'), 'address'];
  // The other steps would make a named model's service the default of all conversations.
  const mayGoBack = !beside || remedy === 'key';
  const ways: Way[] = [
    ...(mayGoBack ? [back] : []),
    [vscode.l10n.t('Try Again'), 'test'],
    [vscode.l10n.t('Save Anyway'), 'save'],
  ];
  const picked = await vscode.window.showErrorMessage(
    say(problem),
    { modal: true, detail: forwardingAdvice(problem, thisMachine()) ?? problem.detail },
    ...ways.map(([label, step]) => ({ title: label, step })),
  );
  return picked?.step;
}

const testConnection: Step = async (draft, { belay }) => {
  const abort = new AbortController();
  const title = vscode.l10n.t('Testing {0}…', plainText(draft.model));
  const test = (): Promise<unknown> => belay.models.test(specOf(draft), abort.signal);
  try {
    await withCancel(title, () => abort.abort(), test);
    flash(`$(check) ${vscode.l10n.t('Belay is connected')}`);
    return 'save';
  } catch (error) {
    if (abort.signal.aborted) return undefined;
    draft.problem = toProblem(error);
    return askHowToGoOn(draft.problem, draft);
  }
};

const STEPS: Record<Exclude<StepName, 'save'>, Step> = {
  provider: chooseProvider,
  address: chooseAddress,
  key: askKey,
  model: chooseModel,
  test: testConnection,
};

/** True when it is complete, and its key is stored. Without a service, it starts at the top. */
async function complete(draft: Draft, parts: Parts, from: StepName): Promise<boolean> {
  if (draft.baseUrl) draft.apiKey = await parts.keys.get(draft.baseUrl);
  let step: StepName | undefined = draft.baseUrl ? from : 'provider';
  while (step && step !== 'save') step = await STEPS[step](draft, parts);
  if (step && draft.baseUrl) await parts.keys.set(draft.baseUrl, draft.apiKey);
  return step !== undefined;
}

/** True when a default model was saved. */
export async function setUp(parts: Parts, from: StepName): Promise<boolean> {
  const draft = setupOf(readableConfig(parts.belay));
  if (!(await complete(draft, parts, from))) return false;
  await saveSetup(parts.belay, draft);
  return true;
}

function draftFor(belay: Belay, choice: ModelChoice): Draft {
  const config = readableConfig(belay);
  const chosen = config && chosenModel(config, choice);
  const beside = chosen && hasOwnService(config, chosen.name) ? config : undefined;
  return { ...setupOf(chosen ?? config), beside };
}

/** For the service of the chosen model, which need not be the default one. */
export async function setKey(parts: Parts, choice: ModelChoice): Promise<boolean> {
  const start = draftFor(parts.belay, choice);
  const draft = { ...start };
  if (!(await complete(draft, parts, 'key'))) return false;
  const isOnlyKey = isSameService(start, draft) && start.model === draft.model;
  if (!isOnlyKey) await saveSetup(parts.belay, draft);
  return true;
}

export async function forgetKey({ belay, keys }: Parts, choice: ModelChoice): Promise<void> {
  const { baseUrl } = draftFor(belay, choice);
  if (!baseUrl) return;
  await keys.set(baseUrl, undefined);
  inform(vscode.l10n.t('Belay has no key for {0} now.', new URL(baseUrl).host));
}
