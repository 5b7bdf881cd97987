// A request that is neither one plain command nor the diff of one file. What the agent calls it
// proves nothing, so it always asks. The paths, URL and command in it can raise its level further.
import { homedir } from 'node:os';
import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { Rating } from '../conversation/events.ts';
import { riskiest } from '../safety/levels.ts';
import { absolutePath, locate } from '../sources/files/locate.ts';
import { assessCommand } from '../sources/shell/assess.ts';
import { fetchUrl } from '../sources/web/fetch-url.ts';
import type { Pipeline } from '../tools/pipeline.ts';
import type { Action, ToolContext } from '../tools/tool.ts';
import { maskedCall, withoutSecrets } from './masking.ts';
import { commandOf, diffsOf, pathsOf, urlOf } from './reported.ts';

type Part = [tool: string, action: Omit<Action, 'run'>];

/** The tool whose rules hold for the paths that it names. */
function fileToolOf(call: ToolCallUpdate): string {
  const diffs = diffsOf(call);
  if (call.kind === 'move') return 'move_file';
  if (call.kind === 'delete' || diffs.some(({ newText }) => !newText)) return 'delete_file';
  return call.kind === 'edit' || diffs.length > 0 ? 'write_file' : 'read_file';
}

async function partsOf(call: ToolCallUpdate, context: ToolContext): Promise<Part[]> {
  const { folders, surroundings } = context;
  const tool = fileToolOf(call);
  const parts = pathsOf(call).map((given): Part => {
    const { path, read, edit } = locate(given, context);
    return [tool, { rating: tool === 'read_file' ? read : edit, proposal: { kind: 'read', path } }];
  });
  const url = URL.parse(urlOf(call) ?? '')?.href;
  if (url) {
    const action = await fetchUrl.prepare({ url, redirects: 0 }, context, { hosts: new Map() });
    parts.push([fetchUrl.name, action]);
  }
  const { command, cwd } = commandOf(call) ?? {};
  if (command !== undefined) {
    const folder = cwd ? absolutePath(cwd, folders) : (folders[0] ?? homedir());
    parts.push(['run_command', await assessCommand(command, folder, surroundings)]);
  }
  return parts;
}

/** All that the request says, for the user to judge. */
export function detailsOf(given: ToolCallUpdate, context: ToolContext): object {
  const call = maskedCall(given, context.secrets);
  const [paths, diffs] = [pathsOf(call), diffsOf(call)];
  return {
    title: call.title || call.name || '',
    input: call.rawInput,
    ...(paths.length > 0 && { paths }),
    ...(diffs.length > 0 && { diffs }),
  };
}

export async function rateUnclear(
  agent: string,
  call: ToolCallUpdate,
  pipeline: Pipeline,
): Promise<Rating> {
  const ratings: Rating[] = [];
  for (const [tool, action] of await partsOf(call, pipeline.context)) {
    const { decision, rating } = (await pipeline.gate.judge(tool, '', action)).ruling;
    const isRefused = decision === 'refuse' && rating.reason.code !== 'plan-mode';
    ratings.push(isRefused ? { ...rating, level: 'refused' } : rating);
  }
  // It comes last, so that a known danger of the same level gives the reason.
  const unclear: Rating = { level: 'high', reason: { code: 'agent-unclear', args: { agent } } };
  const [first, ...others] = [...ratings, unclear];
  const command = commandOf(call)?.command ?? '';
  return withoutSecrets(riskiest(first, others), command, pipeline.context.secrets);
}
