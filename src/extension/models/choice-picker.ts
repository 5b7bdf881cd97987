// The composer's picker: which model answers in one conversation, and how hard it thinks.
import * as vscode from 'vscode';
import type { Belay } from '../../belay.ts';
import type { LoadedConfig } from '../../engine/config/load.ts';
import { type ModelChoice, REASONING } from '../../engine/conversation/model-choice.ts';
import { choiceOf, chosenModel, defaultName, unchosenService } from '../../engine/models/chosen.ts';
import { connectionTarget, PROVIDERS, type Target } from '../../engine/models/providers.ts';
import { sayError } from '../../webview/text/language.ts';
import { reasoningName } from '../../webview/text/reasoning.ts';
import { plainText } from '../plain-text.ts';
import { agentSection } from './agent-section.ts';
import { editorModels } from './editor-models.ts';
import { pickFromSections, type Row, type Section } from './sections.ts';

type Picked = ModelChoice | 'reasoning' | 'setup';

interface Context {
  belay: Belay;
  config: LoadedConfig;
  choice: ModelChoice;
}

function serviceName({ provider, baseUrl }: Target): string {
  return provider === 'compatible' ? new URL(baseUrl).host : PROVIDERS[provider].name;
}

/** The default is left unnamed, so that the conversation goes on following the config. */
function picking({ config, choice: { reasoning } }: Context, name: string): ModelChoice {
  const follows = name === defaultName(config) && !config.trust.serviceLapsed;
  return follows ? { reasoning } : { ...choiceOf(config, name), reasoning };
}

function modelRow(context: Context, name: string, description?: string): Row<Picked> {
  const { config, choice } = context;
  const current = !choice.editor && !choice.agent && name === chosenModel(config, choice)?.name;
  return { label: plainText(name), description, current, value: picking(context, name) };
}

/** What is in use is among them, though no service lists it. */
function configuredNames({ config, choice }: Context): string[] {
  const picked = choice.editor || unchosenService(config, choice) ? undefined : choice.model;
  const names = [defaultName(config), ...Object.keys(config.models), picked];
  return [...new Set(names.filter((name) => name !== undefined))];
}

function configuredSection(context: Context): Section<Picked> {
  const rows = configuredNames(context).map((name) => {
    const chosen = chosenModel(context.config, { model: name });
    const target = chosen && connectionTarget(chosen);
    const about = [chosen?.model !== name && chosen?.model, target && serviceName(target)];
    return modelRow(context, name, plainText(about.filter(Boolean).join(' · ')));
  });
  return { title: vscode.l10n.t('Your models'), rows };
}

function editorSection({ config, choice }: Context): Section<Picked> {
  const isDefault = (model: string): boolean =>
    config.provider === 'vscode' && config.model === model;
  async function rows(): Promise<Row<Picked>[]> {
    const offered = (await editorModels.list()).filter(({ model }) => !isDefault(model));
    return offered.map(({ model, title }) => ({
      label: plainText(title),
      description: plainText(model),
      current: choice.editor && choice.model === model,
      value: { model, editor: true, reasoning: choice.reasoning },
    }));
  }
  return { title: 'VS Code', rows };
}

function serviceSection(context: Context): Section<Picked> {
  const { belay, config } = context;
  const target = connectionTarget(config);
  async function rows(signal: AbortSignal): Promise<Row<Picked>[]> {
    try {
      const connection = await belay.models.connection(config);
      const listed = connection ? await belay.models.list(connection, signal) : [];
      const above = configuredNames(context);
      return listed.filter((name) => !above.includes(name)).map((name) => modelRow(context, name));
    } catch (error) {
      const label = `$(warning) ${vscode.l10n.t('Could not list the models')}`;
      return [{ label, detail: plainText(sayError(error)), value: 'setup' }];
    }
  }
  return { title: target && serviceName(target), rows };
}

/** First, since a service's list can be hundreds long. */
function settingsSection({ config, choice }: Context): Section<Picked> {
  const { provider, reasoning } = chosenModel(config, choice) ?? {};
  const rows: Row<Picked>[] = [
    { label: `$(gear) ${vscode.l10n.t('Another Provider…')}`, value: 'setup' },
  ];
  if (provider === 'vscode' || choice.agent) return { rows };
  const label = `$(lightbulb) ${vscode.l10n.t('Reasoning…')}`;
  const description = reasoning ? reasoningName(reasoning) : vscode.l10n.t('Default');
  return { rows: [{ label, description, value: 'reasoning' }, ...rows] };
}

const SECTIONS = [settingsSection, configuredSection, editorSection, agentSection, serviceSection];

function pickReasoning({ config, choice }: Context): Promise<ModelChoice | undefined> {
  const configured = chosenModel(config, { ...choice, reasoning: undefined })?.reasoning;
  const byDefault = configured ? reasoningName(configured) : vscode.l10n.t('The service decides');
  const rows = [undefined, ...REASONING].map((reasoning) => ({
    label: reasoning ? reasoningName(reasoning) : vscode.l10n.t('Default'),
    description: reasoning ? undefined : byDefault,
    current: reasoning === choice.reasoning,
    value: { ...choice, reasoning },
  }));
  return pickFromSections({ title: vscode.l10n.t('Reasoning Effort'), sections: [{ rows }] });
}

/** `setup` if the user wants to set up another service. */
export async function pickChoice(
  belay: Belay,
  choice: ModelChoice,
): Promise<ModelChoice | 'setup' | undefined> {
  const context = { belay, config: belay.config(), choice };
  const picked = await pickFromSections<Picked>({
    title: vscode.l10n.t('Switch Model'),
    placeholder: vscode.l10n.t('Pick a model for this conversation, or type its name'),
    sections: SECTIONS.map((section) => section(context)),
    typed: connectionTarget(context.config) && ((name) => picking(context, name)),
  });
  return picked === 'reasoning' ? pickReasoning(context) : picked;
}
