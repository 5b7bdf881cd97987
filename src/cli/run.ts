import { parseArgs } from 'node:util';
import type { Conversations } from '../engine/agent/conversations.ts';
import type { SendOptions } from '../engine/agent/session.ts';
import type { Ending, Event } from '../engine/conversation/events.ts';
import type { ProblemCode } from '../engine/conversation/messages.ts';
import { type ModelChoice, REASONING } from '../engine/conversation/model-choice.ts';
import type { Usage } from '../engine/conversation/usage.ts';
import { MODES } from '../engine/conversation/user-message.ts';
import { WaitingApprovals } from '../engine/conversation/waiting.ts';
import { Approver } from './approver.ts';
import { EXIT, UsageError } from './exit.ts';
import { SAFETY_OPTIONS, withBelay } from './host.ts';
import { pipedInput } from './piped-input.ts';
import { jsonPrinter, type Printer, TextPrinter } from './printer.ts';
import { terminalSignIn } from './sign-in.ts';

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
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const CONFIG_PROBLEMS: ProblemCode[] = [
  'agent-unknown',
  'agent-missing',
  'agent-unstartable',
  'agent-hosts',
  'bad-config',
  'no-model',
  'no-url',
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
function withUnasked(event: Event): Event {
  const isFinished = event.type === 'done' && event.reason === 'finished';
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

/** In another folder, its paths and what the user has granted would stand for other files. */
async function assertResumable(conversations: Conversations, id: string): Promise<void> {
  const entry = await conversations.get(id);
  if (!entry) throw new UsageError(`There is no conversation ${id}.`);
  if (entry.workspace && !conversations.isHere(entry)) {
    throw new UsageError(`That conversation is about ${entry.workspace}. Resume it there.`);
  }
}

/** With no message, it goes on from where the conversation stopped. */
async function runTurn(
  conversations: Conversations,
  id: string,
  { message, ...options }: { message: string } & SendOptions,
  print: Printer,
): Promise<Ending> {
  const { promise: ended, resolve, reject } = Promise.withResolvers<Ending>();
  const approver = new Approver(conversations, id);
  let hadSetback = false;
  let total: Usage | undefined;
  const { events } = await conversations.follow(id, (logged) => {
    if ('total' in logged) total = logged.total;
    hadSetback ||= isSetback(logged);
    const event = hadSetback ? withUnasked(logged) : logged;
    print(event.type === 'done' ? { ...event, total } : event);
    approver.apply(event).catch(reject);
    // `interrupted` closes an older turn, before this one begins.
    if (event.type === 'done' && event.reason !== 'interrupted') resolve(event);
  });
  total ??= events.findLast((event) => 'total' in event)?.total;
  const stop = (): void => void conversations.stop(id).catch(reject);
  for (const signal of SIGNALS) process.once(signal, stop);
  // Nobody reads the answer any more.
  process.stdout.on('error', stop);

  if (message) {
    await conversations.send(id, message, { deliberate: true, ...options });
  } else {
    await conversations.continue(id, options.choice);
    const waiting = new WaitingApprovals();
    for (const event of events) waiting.apply(event);
    for (const approval of waiting.list()) approver.apply(approval).catch(reject);
  }
  // The turn may be running in another process, which may die before it ends.
  await conversations.resume(id);
  return ended;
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
  return withBelay({ ...values, allow }, async ({ conversations, hosts, memories, home }) => {
    if (values.resume) await assertResumable(conversations, values.resume);
    const targets = values.host && (await hosts.pick(values.host));
    const id = values.resume ?? conversations.newId();
    const print = values.json ? jsonPrinter(id) : new TextPrinter(id, home).print;
    const signalled = new Promise((resolve) => SIGNALS.map((each) => process.once(each, resolve)));
    const choice = switched && { ...(await conversations.standing(id)).choice, ...switched };
    const ending = await runTurn(conversations, id, { message, targets, mode, choice }, print);
    if (ending.reason === 'failed' && ending.problem.code === 'no-model') await suggestModels();
    // After the answer, and not for someone who has asked to get out.
    if (ending.reason !== 'stopped') {
      await conversations.applyLimitsIfDue();
      await Promise.race([memories.idle(), signalled]);
    }
    return exitCode(ending);
  });
}
