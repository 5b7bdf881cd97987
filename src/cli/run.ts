import { once } from 'node:events';
import { parseArgs } from 'node:util';
import type { Conversations } from '../engine/agent/conversations.ts';
import { runTurn, whyNotHere } from '../engine/agent/one-turn.ts';
import type { SendOptions } from '../engine/agent/session.ts';
import type { Ending, Event } from '../engine/conversation/events.ts';
import type { ProblemCode } from '../engine/conversation/messages.ts';
import { type ModelChoice, REASONING } from '../engine/conversation/model-choice.ts';
import { MODES } from '../engine/conversation/user-message.ts';
import { choiceOf } from '../engine/models/chosen.ts';
import { anySignal } from '../engine/signals.ts';
import { approver } from './approver.ts';
import { EXIT, UsageError } from './exit.ts';
import { SAFETY_OPTIONS, withBelay } from './host.ts';
import { pipedInput } from './piped-input.ts';
import { jsonPrinter, type Printer, TextPrinter } from './printer.ts';
import { terminalSignIn } from './sign-in.ts';
import { endSignal } from './signals.ts';

const OPTIONS = {
  ...SAFETY_OPTIONS,
  agent: { type: 'string' },
  host: { type: 'string', multiple: true },
  json: { type: 'boolean' },
  mode: { type: 'string' },
  model: { type: 'string' },
  reasoning: { type: 'string' },
  resume: { type: 'string' },
} as const;
const CONFIG_PROBLEMS: ProblemCode[] = [
  'agent-unknown',
  'agent-missing',
  'agent-unstartable',
  'agent-hosts',
  'bad-config',
  'no-model',
  'no-url',
  'other-service',
  'lapsed-service',
  'editor-only',
  'no-key',
  'bad-key',
  'no-variable',
  'source-required',
];

function exitCode(ending: Ending): number {
  switch (ending.reason) {
    case 'finished':
      return EXIT.finished;
    case 'stopped':
      return EXIT.interrupted;
    case 'failed':
      return CONFIG_PROBLEMS.includes(ending.problem.code) ? EXIT.usage : EXIT.failed;
    default:
      return EXIT.short;
  }
}

function isSetback(event: Event): boolean {
  if (event.type === 'result') return !event.success;
  return event.type === 'host' && (event.state === 'unreachable' || event.state === 'failed');
}

/** The engine cannot tell a sign-in that nobody could be asked about from one that was declined. */
function withUnasked<Each extends Event | Ending>(event: Each): Each {
  const isFinished = 'reason' in event && event.reason === 'finished';
  return isFinished && terminalSignIn.wentUnasked ? { ...event, reason: 'declined' } : event;
}

async function messageFrom(words: string[]): Promise<string> {
  const prompt = words.join(' ').trim();
  const piped = await pipedInput();
  return prompt && piped ? `${prompt}\n\n<input>\n${piped}\n</input>` : prompt || piped;
}

function oneOf<Word extends string>(
  words: readonly Word[],
  option: string,
  given: string | undefined,
): Word | undefined {
  const word = words.find((each) => each === given?.toLowerCase());
  if (given === undefined || word) return word;
  throw new UsageError(`--${option} is ${words.slice(0, -1).join(', ')} or ${words.at(-1)}.`);
}

/** What the options change in the conversation's choice. Undefined if nothing. */
function switchFrom(values: {
  agent?: string;
  model?: string;
  reasoning?: string;
}): ModelChoice | undefined {
  const agent = values.agent?.trim();
  if (agent === '') throw new UsageError('--agent needs a name.');
  if (agent && (values.model ?? values.reasoning) !== undefined) {
    throw new UsageError('An agent has its own model, so --agent takes no --model or --reasoning.');
  }
  if (agent) return { agent };
  const model = values.model?.trim();
  if (model === '') throw new UsageError('--model needs a name.');
  const reasoning = oneOf(['default', ...REASONING], 'reasoning', values.reasoning);
  if (!model && !reasoning) return undefined;
  return {
    ...(model && { model, editor: undefined, agent: undefined }),
    ...(reasoning && { reasoning: reasoning === 'default' ? undefined : reasoning }),
  };
}

async function suggestModels(): Promise<void> {
  const { whatIsFound } = await import('./found.ts');
  for (const line of await whatIsFound()) console.error(line);
}

function runAndPrint(
  conversations: Conversations,
  id: string,
  message: { text: string } & SendOptions,
  print: Printer,
  signal: AbortSignal,
): Promise<Ending> {
  const unread = new AbortController();
  process.stdout.on('error', () => unread.abort());

  let hadSetback = false;
  const seen = <Each extends Event | Ending>(each: Each): Each =>
    hadSetback ? withUnasked(each) : each;
  return runTurn(conversations, id, message, {
    onEvent(event) {
      hadSetback ||= isSetback(event);
      print(seen(event));
    },
    ask: approver(conversations, id),
    signal: anySignal([signal, unread.signal]),
  }).then(seen);
}

export async function run(args: string[]): Promise<number> {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
  const message = await messageFrom(positionals);
  if (!message && !values.resume) throw new UsageError('Give a prompt: belay run "fix the test"');
  if (!message && (values.host ?? values.mode)) {
    throw new UsageError('--host and --mode need a prompt.');
  }
  const mode = oneOf(MODES, 'mode', values.mode);
  const switched = switchFrom(values);

  // Given for this run, a pattern is meant for the hosts of this run too.
  const allow = values.allow?.flatMap((pattern) => [pattern, `ssh_execute ${pattern}`]);
  return withBelay(
    { ...values, allow },
    async ({ conversations, config, hosts, memories, home }) => {
      const elsewhere = values.resume && (await whyNotHere(conversations, values.resume));
      if (elsewhere) throw new UsageError(elsewhere);
      const targets = values.host && (await hosts.pick(values.host));
      const id = values.resume ?? conversations.newId();
      const print = values.json ? jsonPrinter(id) : new TextPrinter(id, home).print;
      const signal = endSignal();
      const signalled = once(signal, 'abort');
      const choice = switched && {
        ...(await conversations.standing(id)).choice,
        ...switched,
        ...(switched.model && choiceOf(config(), switched.model)),
      };
      const sent = { text: message, targets, mode, choice };
      const ending = await runAndPrint(conversations, id, sent, print, signal);
      if (ending.reason === 'failed' && ending.problem.code === 'no-model') await suggestModels();
      // After the answer, and not for someone who has asked to get out.
      if (ending.reason !== 'stopped') {
        await conversations.applyLimitsIfDue();
        await Promise.race([memories.idle(), signalled]);
      }
      return exitCode(ending);
    },
  );
}
