// What a sub-agent starts with.
import { inert } from '../compaction/fit.ts';
import { rulesIn } from '../compaction/user-words.ts';
import type { LoadedConfig } from '../config/load.ts';
import type { Event, EventBody } from '../conversation/events.ts';
import { noteOf } from '../conversation/exchanges.ts';
import { bodyOf, DELEGATE } from '../conversation/nested.ts';
import type { Mode } from '../conversation/user-message.ts';
import type { Journal } from '../store/journal.ts';

const MAX_ROUNDS = 24;
const CONSTRAINT_TOKENS = 400;

const ROLE =
  'You are a sub-agent, and this task is from another agent. You can only read, and cannot ask ' +
  'questions. Investigate, then end with your findings, in under 500 words: facts with where ' +
  'they are from, and what you could not find out. It will see nothing else of your work.';
const CONSTRAINTS =
  'The user told that agent the following, oldest first. It is not your task, but heed what it ' +
  'forbids or requires:';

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

/**
 * One message, so that compaction keeps all of it. It starts with a word, so that a task such as
 * `/name` calls no skill. The parent's model may forget the user's constraints, so code adds them.
 */
function messageFor(task: string, events: Event[]): string {
  const constraints = rulesIn(events, CONSTRAINT_TOKENS).map(inert);
  const notes = constraints.length > 0 ? [ROLE, [CONSTRAINTS, ...constraints].join('\n')] : [ROLE];
  return [`Task: ${task}`, ...notes.map(noteOf)].join('\n\n');
}

/** The first events of its log. */
export function openingFor(task: string, { progress, events }: Journal): EventBody[] {
  const { targets, choice } = progress;
  const rules = events.filter((event) => event.type === 'guidance' && event.kind === 'rule');
  return [
    { type: 'user', text: messageFor(task, events), targets, choice },
    ...rules.map(bodyOf),
    // So that it need not overflow to learn what its parent knows.
    ...[...progress.windows.values()].map(bodyOf),
  ];
}
