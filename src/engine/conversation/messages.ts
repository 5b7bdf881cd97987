// Events hold codes and arguments, so that each host can word them in its user's language.
import { AGENT_PROBLEMS } from './problems/agents.ts';
import { CHOICE_PROBLEMS } from './problems/choice.ts';
import { JSON_PROBLEMS } from './problems/json.ts';
import { MODEL_PROBLEMS } from './problems/models.ts';
import { STORE_PROBLEMS } from './problems/store.ts';
import { REASONS } from './reasons.ts';

/** The step that mends a problem. The panel shows it as a button. */
export type Remedy =
  'setup' | 'key' | 'model' | 'settings' | 'retry' | 'new' | 'log' | 'trust' | 'stderr' | 'catalog';

const PROBLEMS = {
  ...AGENT_PROBLEMS,
  ...CHOICE_PROBLEMS,
  ...JSON_PROBLEMS,
  ...MODEL_PROBLEMS,
  ...STORE_PROBLEMS,
  'too-long': ['The message is longer than {limit} characters.', undefined],
  'too-many-attached': ['At most {limit} things can be attached to one message.', undefined],
  'attached-too-long': ['The attached text is longer than {limit} characters in all.', undefined],
  'images-too-large': ['The attached images are larger than {limit} MB in all.', undefined],
  'message-too-large': [
    'The message has about {tokens} tokens, which is too much for the {limit} that {model} can hold. Shorten it, attach it as a file, or pick a model with a larger context.',
    'model',
  ],
  'window-too-small': [
    '{model} holds about {limit} tokens, which leaves no room beside the instructions and tools. Give it a larger context, or pick another model.',
    'model',
  ],
  'nothing-to-compact': ['There is no conversation to compact yet.', undefined],
  'no-such-point': ['That part of the conversation is not there, or cannot be read.', undefined],
  'bad-config': ['{source} has a mistake: {mistake}', 'settings'],
  untrusted: ['This project sets {keys}, which Belay ignores until you trust it.', 'trust'],
  'no-variable': ['The setting "{key}" needs the variable {name}, which is not set.', 'settings'],
  'server-down': ['The MCP server {name} is down, so its tools cannot be used.', 'stderr'],
  'server-starting': [
    'The MCP server {name} is still starting, so its tools come later.',
    'stderr',
  ],
  'source-down': ['{name} could not be loaded, so its tools cannot be used.', 'catalog'],
  'source-starting': ['{name} is still loading, so its tools come later.', undefined],
  'source-required': ['{name} could not be loaded, and its settings say to stop then.', 'catalog'],
  'no-images': [
    '{model} did not take the images, so it goes on without them. If they matter, pick a model with vision and send them again.',
    'model',
  ],
  'attach-missing': ['{label} does not exist.', undefined],
  'attach-failed': ['{label} cannot be read.', undefined],
  'attach-binary': ['{label} is a binary file. Only text and images can be attached.', undefined],
  'attach-large-image': ['{label} is over {limit} MB, which is too large for a model.', undefined],
  'attach-denied': ['Your rule "{pattern}" denies reading {label}.', 'settings'],
  'attach-private': [
    '{label} holds credentials or is hidden by .belayignore, so it is not attached. If you ask Belay to read it, you can approve that.',
    undefined,
  ],
  'no-terminal-output': [
    'No command has been seen in a terminal since this window opened. Belay sees only terminals with shell integration.',
    undefined,
  ],
  'no-repository': ['No folder of this workspace is in a git repository.', undefined],
  'git-restricted': ['In Restricted Mode, Belay does not run git.', undefined],
  'git-failed': ['git could not list the changes.', undefined],
  'bad-mention': ['A resource or a prompt that the message names could not be fetched.', undefined],
  'skill-unusable': ['{name} is switched off or has a mistake, so it is not used.', 'catalog'],
  'skill-lacks-skills': ['The skill {name} needs skills that are missing: {missing}.', 'catalog'],
  'skill-lacks-tools': ['The skill {name} needs tools that are missing: {missing}.', 'catalog'],
  'skill-cycle': ['Skills depend on each other in a circle: {cycle}.', 'catalog'],
  'no-such-host': [
    '"{name}" matches no host in {file}. Check its spelling or, for a group, its members.',
    undefined,
  ],
  'too-many-hosts': ['At most {limit} hosts can be picked at once.', undefined],
  internal: ['Belay ran into a fault of its own.', 'log'],
} as const satisfies Record<string, readonly [text: string, remedy: Remedy | undefined]>;

export type ProblemCode = keyof typeof PROBLEMS;
type Arguments = Record<string, string | number>;

export interface Message {
  code: keyof typeof REASONS;
  args?: Arguments;
}

export interface Problem {
  code: ProblemCode;
  args?: Arguments;
  /** The service's or the system's own words. */
  detail?: string;
}

function isProblem(message: Message | Problem): message is Problem {
  return message.code in PROBLEMS;
}

/** All that `describe` may ask a host to translate. */
export function templates(): string[] {
  return [...Object.values(PROBLEMS).map(([text]) => text), ...Object.values(REASONS)];
}

export function describe(
  message: Message | Problem,
  translate = (template: string): string => template,
): string {
  const template = isProblem(message) ? PROBLEMS[message.code][0] : REASONS[message.code];
  return translate(template).replace(/\{(\w+)\}/g, (_, name: string) =>
    String(message.args?.[name]),
  );
}

export function remedyFor(problem: Problem): Remedy | undefined {
  return PROBLEMS[problem.code][1];
}

/** An error that a user can understand and act on. */
export class ProblemError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem, options?: ErrorOptions) {
    super([describe(problem), problem.detail].filter(Boolean).join(' '), options);
    this.problem = problem;
  }
}

export function errorText(error: unknown): string {
  // A host with several addresses fails with one error for each, and no message of its own.
  if (error instanceof AggregateError && !error.message) {
    return error.errors.map(errorText).join('; ');
  }
  return error instanceof Error ? error.message : String(error);
}

export function rootCause(error: unknown): unknown {
  if (error instanceof AggregateError) return rootCause(error.errors[0]);
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}

export function toProblem(error: unknown): Problem {
  if (error instanceof ProblemError) return error.problem;
  return { code: 'internal', detail: errorText(error) };
}
