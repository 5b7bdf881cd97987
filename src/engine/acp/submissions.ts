// Turns a request for permission into a call for the pipeline: one command, one edit, or a request
// that is neither. Running such a call gives the agent its grant.
import type { Diff, ToolCallUpdate } from '@agentclientprotocol/sdk';
import { holdsMask } from '../safety/secrets/masks.ts';
import { locate } from '../sources/files/locate.ts';
import { failed, type Outcome } from '../tools/outcome.ts';
import type { Action, Run } from '../tools/tool.ts';
import { AGENT_TOOL, type Desk, type Submission } from './desk.ts';
import { contentAfter, draftOf, isSameText, proposalOf, subjectAt, watch } from './edits.ts';
import type { Grant } from './grant.ts';
import type { OutsideAgent } from './presets.ts';
import { type Command, commandOf, diffsOf, isPlainCommand, pathsOf } from './reported.ts';
import { preparingCommand } from './terminals.ts';
import { detailsOf, rateUnclear } from './unclear.ts';

interface Request {
  agent: OutsideAgent;
  desk: Desk;
  call: ToolCallUpdate;
  grant: Grant;
}

export async function submissionFor(request: Request): Promise<Submission> {
  const { call } = request;
  const command = commandOf(call);
  if (command && isPlainCommand(call) && diffsOf(call).length === 0) {
    return asCommand(request, command);
  }
  const diff = onlyDiffOf(call);
  // A file that cannot be opened as text is left to the user to judge.
  const edit = diff && (await asEdit(request, diff).catch(() => undefined));
  return edit ?? asUnclear(request);
}

function onlyDiffOf(call: ToolCallUpdate): Diff | undefined {
  const diffs = diffsOf(call);
  // A tool for files may have a one-word `command`, such as "create".
  const runsNothing = /^\w*$/.test(commandOf(call)?.command ?? '');
  return call.kind === 'edit' && runsNothing && diffs.length === 1 ? diffs[0] : undefined;
}

function asCommand({ desk, grant }: Request, args: Command): Submission {
  const prepare: Submission['prepare'] = async (...given) => {
    const action = await preparingCommand(desk)(...given);
    const { proposal } = action;
    const isRewritten = proposal.kind === 'command' && proposal.command !== args.command;
    return {
      ...action,
      run: (run) => (isRewritten ? grant.replace(action, run) : grant.give(action, run)),
    };
  };
  return { name: 'run_command', args, prepare };
}

/** Undefined unless the diff says what the one file that the call names is to become. */
async function asEdit({ desk, call, grant }: Request, diff: Diff): Promise<Submission | undefined> {
  const { context } = desk.pipeline;
  const subject = await subjectAt(diff.path, context);
  const { path, label } = subject.ref;
  const namesOthers = pathsOf(call).some((each) => locate(each, context).path !== path);
  const content = contentAfter(subject, diff);
  const mayBeDeletion = content === '' && subject.file;
  if (namesOthers || content === undefined || mayBeDeletion) return undefined;
  grant.edit = { path, content };

  const allow = async (action: Action, run: Run): Promise<Outcome> => {
    const isRewritten =
      run.edited !== undefined && !isSameText(run.edited, draftOf(subject, content).text);
    if (isRewritten) return grant.replace(action, run);
    const recordChange = await watch(subject, context);
    const { success, message } = await grant.give(action, run);
    return (await recordChange()) ?? failed(success ? 'The file is as it was.' : message);
  };
  const prepare = async (): Promise<Action> => {
    const action = await proposalOf(subject, content, context);
    return { ...action, run: (run) => allow(action, run) };
  };
  return { name: 'edit_file', args: { path: label }, prepare };
}

function asUnclear({ agent, desk: { pipeline }, call, grant }: Request): Submission {
  const args = detailsOf(call, pipeline.context);
  const prepare = async (): Promise<Action> => {
    const action: Action = {
      rating: await rateUnclear(agent.title, call, pipeline),
      proposal: {
        kind: 'call',
        source: agent.title,
        tool: call.kind ?? 'other',
        arguments: JSON.stringify(args),
      },
      // Only a mask that the agent itself has written is a reason to refuse.
      ...(!holdsMask(JSON.stringify(call)) && { keepsSecrets: true }),
      run: (run) => grant.give(action, run),
    };
    return action;
  };
  return { name: AGENT_TOOL, args, prepare };
}
