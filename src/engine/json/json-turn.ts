// A turn in JSON mode. The model has no tools and answers in text. Belay checks that, and makes of
// it one call for the ordinary pipeline.
import type { Agent } from '../agent/agent.ts';
import { isOverBudget } from '../agent/budget.ts';
import { expandMentions } from '../agent/expand.ts';
import { playRound } from '../agent/round.ts';
import type { Turn } from '../agent/session.ts';
import { pipelineFor } from '../agent/turn-pipeline.ts';
import type { LoadedConfig } from '../config/load.ts';
import type { Ending, EventOf } from '../conversation/events.ts';
import { ProblemError } from '../conversation/messages.ts';
import type { Progress } from '../conversation/progress.ts';
import { labelOf } from '../conversation/user-message.ts';
import type { Journal } from '../store/journal.ts';
import { type Pipeline, runCalls } from '../tools/pipeline.ts';
import { brief, repairNote, SYSTEM } from './briefing.ts';
import { Mistake } from './extract.ts';
import { REPLACE_NODE, type Replacement, replaceNode } from './replace-node.ts';
import { replaced } from './replacement.ts';
import { schemasOf } from './schema/find.ts';
import type { Schemas } from './schema/load.ts';
import { openSubject, type Subject } from './subject.ts';

export async function runJsonTurn(agent: Agent, turn: Turn): Promise<Ending> {
  const { progress } = turn.journal;
  const config = alwaysReviewing(agent.config());
  const pipeline = await pipelineFor(agent, turn, config);
  pipeline.tools = [replaceNode(config.json.allow)];

  const isAsked = progress.awaitsModel || !progress.lastReply?.own;
  if (progress.pending.size === 0 && isAsked) {
    if (isOverBudget(turn.journal, config)) return { reason: 'budget' };
    await propose(agent, turn, config, pipeline);
  }
  await runCalls(pipeline);
  return endingOf(progress);
}

/** Only the user's "apply edits" on a diff skips the review, and no setting does. */
function alwaysReviewing(config: LoadedConfig): LoadedConfig {
  const safety = config.safety === 'permissive' ? 'balanced' : config.safety;
  return { ...config, safety, permissions: { ...config.permissions, allow: [] } };
}

/** The file as it was when the message was first answered, if this is a later try. */
function firstVersion({ events }: Journal, message: EventOf<'user'>): string | undefined {
  const contexts = events.slice(message.seq).filter((event) => event.type === 'context');
  return contexts.find(({ version }) => version)?.version;
}

/** Leaves a pending call, unless nothing is to change or a newer message has taken over. */
async function propose(
  agent: Agent,
  turn: Turn,
  config: LoadedConfig,
  pipeline: Pipeline,
): Promise<void> {
  const { journal, signal, context } = pipeline;
  const { progress } = journal;
  const message = progress.lastMessage;
  if (!message?.json) return;
  const first = firstVersion(journal, message);
  const selectedIn = first && (await context.attachments.read(first));
  const subject = await openSubject(message.json, selectedIn, pipeline, config.json.allow);
  const schemas = await schemasOf(
    message.json.file,
    subject.root,
    pipeline,
    agent.ports.jsonSchemas,
  );
  const model = await agent.models.configured(config, progress.choice);
  const before = await context.attachments.save(subject.text);
  await expandMentions(agent, turn);
  const isOvertaken = (): boolean => progress.lastMessage !== message;
  if (isOvertaken()) return;

  async function ask(): Promise<string | Mistake | undefined> {
    const { outputs } = context.attachments;
    const round = { journal, model, signal, outputs, isOutdated: isOvertaken };
    const isAnswered = await playRound({ ...round, textOnly: true, withoutTools: SYSTEM });
    return isAnswered ? judge(subject, schemas, pipeline) : undefined;
  }
  brief(subject, schemas, before, pipeline);
  let answer = await ask();
  if (answer instanceof Mistake && !isOvertaken()) {
    journal.append({ type: 'note', text: repairNote(answer.message) });
    answer = await ask();
  }
  if (answer === undefined) return;

  const args = { model: model.name, node: context.secrets.mask(labelOf(subject.path)) };
  if (answer instanceof Mistake) {
    if (isOvertaken()) return;
    throw new ProblemError({ code: 'json-invalid', args, detail: answer.message });
  }
  if (answer === subject.text) {
    return journal.append({ type: 'warning', problem: { code: 'json-unchanged', args } });
  }
  const after = await context.attachments.save(answer);
  addCall(journal, { path: subject.place.label, node: subject.path, before, after });
}

/** The file's new text by the last reply, or what is wrong with that. */
function judge(
  subject: Subject,
  schemas: Schemas,
  { journal, context }: Pipeline,
): string | Mistake {
  if (journal.progress.lastReply?.truncated) {
    return new Mistake('The reply was cut off at the output token limit. It must be shorter.');
  }
  const last = journal.request.messages.at(-1);
  try {
    return replaced(last?.role === 'assistant' ? last.text : '', subject, schemas);
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    return new Mistake(context.secrets.mask(subject.masked.conceal(error.message)));
  }
}

function addCall(journal: Journal, replacement: Replacement): void {
  const id = `json_${journal.events.length}`;
  const calls = [{ id, name: REPLACE_NODE, arguments: JSON.stringify(replacement) }];
  journal.append({ type: 'reply', own: 'json', calls, total: journal.progress.usage });
}

function endingOf({ declined, finished, lastReply }: Progress): Ending {
  if (declined) return { reason: 'declined' };
  const result = lastReply?.own && finished.at(-1)?.result;
  if (!result || result.success || result.cut === 'rejected') return { reason: 'finished' };
  return { reason: 'failed', problem: { code: 'json-not-applied', detail: result.message } };
}
