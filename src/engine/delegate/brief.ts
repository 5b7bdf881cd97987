// What a sub-agent starts with.
import type { LoadedConfig } from '../config/load.ts';
import type { EventBody } from '../conversation/events.ts';
import { bodyOf, DELEGATE } from '../conversation/nested.ts';
import type { Mode } from '../conversation/user-message.ts';
import type { Journal } from '../store/journal.ts';

const MAX_ROUNDS = 24;

const ROLE =
  'You are a sub-agent, and this task is from another agent. You can only read, and cannot ask questions. Investigate, then end with your findings, in under 500 words: facts with where they are from, and what you could not find out. It will see nothing else of your work.';

/** They would only be refused. It is the gate that keeps a sub-agent from changing anything. */
const OF_NO_USE = [
  'edit_file',
  'write_file',
  'move_file',
  'delete_file',
  'read_background',
  'stop_background',
  'ask_user',
  'update_plan',
  DELEGATE,
];

export function configFor(config: LoadedConfig, parentMode: Mode): LoadedConfig {
  const { tools, memory, maxRounds } = config;
  return {
    ...config,
    maxRounds: Math.min(maxRounds, MAX_ROUNDS),
    // The conversation's budget counts, and makes it sum up rather than pause.
    budget: {},
    // The user is shown all that is recalled, and would not be here.
    memory: { ...memory, enabled: false },
    tools: {
      ...tools,
      disabled: [...tools.disabled, ...OF_NO_USE],
      // Its own log is in agent mode, since it is to end with findings and not with a plan.
      disabledInAgentMode:
        parentMode === 'plan' ? tools.disabledInPlanMode : tools.disabledInAgentMode,
    },
  };
}

/** The first events of its log. */
export function openingFor(task: string, { progress, events }: Journal): EventBody[] {
  const { targets, choice } = progress;
  const rules = events.filter((event) => event.type === 'guidance' && event.kind === 'rule');
  return [
    // One message, so that compaction keeps the role. Led by a word, so that `/name` calls no skill.
    { type: 'user', text: `Task: ${task}\n\n<note>${ROLE}</note>`, targets, choice },
    ...rules.map(bodyOf),
    // So that it need not overflow to learn what its parent knows.
    ...[...progress.windows.values()].map(bodyOf),
  ];
}
