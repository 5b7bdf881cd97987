// Left alone, opencode asks for little. Its variable OPENCODE_PERMISSION adds rules after the
// user's own, and the last rule that matches wins. So their restrictions are repeated after ours.
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import { errorText, ProblemError } from '../conversation/messages.ts';
import { Child } from '../programs/child.ts';
import type { Secrets } from '../safety/secrets/secrets.ts';
import { anySignal } from '../signals.ts';
import { unlessAborted } from '../waiting.ts';
import type { Launch } from './launch.ts';

const READ_MS = 60_000;
const KEPT_STDERR = 1000;
/**
 * `*_*` stands for the tools of MCP servers. The others end in a star because a key that the user's
 * rules have too would keep its earlier place, and so lose.
 */
const ASKING = { 'edit*': 'ask', 'bash*': 'ask', 'webfetch*': 'ask', '*_*': 'ask' };
const MAY_COVER_ASKING = /^(edit|bash|webfetch)$|[_*?]/;

/** For each tool, one action, or one for each pattern of its argument. */
const rulesSchema = z.record(z.string(), z.union([z.string(), z.record(z.string(), z.string())]));
const configSchema = z.object({ permission: rulesSchema.default({}) });
type Rules = z.infer<typeof rulesSchema>;

/** Rules that make it ask, and allow nothing that `own` denies or asks for. */
function askingRules(own: Rules): Rules {
  const rules: Rules = { ...ASKING };
  let hasRestricted = false;
  for (const [tool, given] of Object.entries(own)) {
    const actions = Object.entries(typeof given === 'string' ? { '*': given } : given);
    hasRestricted ||= actions.some(([, action]) => action !== 'allow');
    if (!hasRestricted) continue;
    // What is allowed from here on may be an exception to a denial.
    const allow = MAY_COVER_ASKING.test(tool) ? 'ask' : 'allow';
    // To opencode a final " *" is optional, so this is a new name for the same tools.
    rules[`${tool} *`] = Object.fromEntries(
      actions.map(([pattern, action]) => [pattern, action === 'allow' ? allow : action]),
    );
  }
  return rules;
}

/** opencode knows best where its settings lie and how they merge. */
async function ownRules(launch: Launch, secrets: Secrets, signal: AbortSignal): Promise<Rules> {
  const { agent, program, inherited } = launch;
  const args = [...agent.args.slice(0, Math.max(0, agent.args.indexOf('acp'))), 'debug', 'config'];
  let stderr = '';
  const child = new Child({ ...program, args }, inherited, (text) => (stderr += text));
  try {
    const limit = anySignal([signal, AbortSignal.timeout(READ_MS)]);
    const printed = await unlessAborted(json(child.process.stdout).catch(String), limit);
    const config = configSchema.safeParse(printed).data;
    if (!config) throw await unlessAborted(child.ended, limit);
    return config.permission;
  } catch (error) {
    signal.throwIfAborted();
    const words = secrets.mask(stderr).slice(-KEPT_STDERR);
    const detail = `"opencode debug config" did not give its rules. ${errorText(error)}\n${words}`;
    throw new ProblemError({ code: 'agent-unstartable', args: { agent: agent.title }, detail });
  } finally {
    await child.close();
  }
}

/** The variables to start it with. None for another agent, or if its entry sets the rules. */
export async function opencodeVariables(
  launch: Launch,
  secrets: Secrets,
  signal: AbortSignal,
): Promise<Record<string, string>> {
  const { name, env } = launch.agent;
  if (name !== 'opencode' || 'OPENCODE_PERMISSION' in env) return {};
  const rules = askingRules(await ownRules(launch, secrets, signal));
  return { OPENCODE_PERMISSION: JSON.stringify(rules) };
}
