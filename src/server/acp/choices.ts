// The mode, the model and its reasoning, as an editor's pickers.
import {
  RequestError,
  type SessionConfigOption,
  type SessionModeState,
} from '@agentclientprotocol/sdk';
import type { Config } from '../../engine/config/schema.ts';
import {
  type ModelChoice,
  REASONING,
  type Reasoning,
} from '../../engine/conversation/model-choice.ts';
import type { Mode } from '../../engine/conversation/user-message.ts';
import { choiceOf, defaultName } from '../../engine/models/chosen.ts';

export interface Choices {
  mode: Mode;
  choice: ModelChoice;
}

interface Picker {
  id: string;
  name: string;
  category: string;
  currentValue: string;
  options: { value: string; name: string; description?: string }[];
}

const MODES = [
  { value: 'agent', name: 'Agent', description: 'Reads, edits and runs commands' },
  { value: 'plan', name: 'Plan', description: 'Only reads, and ends with a plan' },
];

function named(values: (string | undefined)[]): Picker['options'] {
  return [...new Set(values)].flatMap((value) => (value ? { value, name: value } : []));
}

function pickersOf({ mode, choice }: Choices, config: Config): Picker[] {
  const modes = { id: 'mode', name: 'Mode', category: 'mode', currentValue: mode, options: MODES };
  const model = choice.agent ?? choice.model ?? defaultName(config);
  if (!model) return [modes];
  const models = named([defaultName(config), ...Object.keys(config.models), model]);
  return [
    modes,
    { id: 'model', name: 'Model', category: 'model', currentValue: model, options: models },
    {
      id: 'reasoning',
      name: 'Reasoning',
      category: 'thought_level',
      currentValue: choice.reasoning ?? 'default',
      options: named(['default', ...REASONING]),
    },
  ];
}

export function configOptionsOf(choices: Choices, config: Config): SessionConfigOption[] {
  return pickersOf(choices, config).map((picker) => ({ ...picker, type: 'select' }));
}

/** For editors that know no config options. */
export function modesOf({ mode }: Choices): SessionModeState {
  return {
    currentModeId: mode,
    availableModes: MODES.map(({ value: id, ...rest }) => ({ id, ...rest })),
  };
}

export function withPicked(choices: Choices, config: Config, id: string, value: unknown): Choices {
  const picker = pickersOf(choices, config).find((each) => each.id === id);
  const values = picker?.options.map((option) => option.value);
  const picked = values?.find((each) => each === value);
  if (!picked) {
    const mistake = values
      ? `"${id}" is one of ${values.join(', ')}.`
      : `There is no option "${id}".`;
    throw RequestError.invalidParams(undefined, mistake);
  }
  const { mode, choice } = choices;
  if (id === 'mode') return { mode: picked as Mode, choice };
  if (id === 'model') {
    // What was picked in the panel need be no model of a configured service.
    if (picked === picker?.currentValue && (choice.agent ?? choice.editor)) return choices;
    return { mode, choice: { ...choiceOf(config, picked), reasoning: choice.reasoning } };
  }
  const reasoning = picked === 'default' ? undefined : (picked as Reasoning);
  return { mode, choice: { ...choice, reasoning } };
}
