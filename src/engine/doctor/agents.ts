// The outside agents of the setting `agents`. None is started: it would act outside Belay's checks.
import { homedir } from 'node:os';
import { agentsIn, findProgram, type OutsideAgent } from '../acp/presets.ts';
import type { Config } from '../config/schema.ts';
import { fillIn } from '../config/variables.ts';
import type { Verdict, Visit } from './finding.ts';

export async function checkAgents(
  { t, check, verdictOn }: Visit,
  config: Config,
  folders: string[],
): Promise<void> {
  async function examine(entry: OutsideAgent): Promise<Verdict> {
    const { filled: agent, lack } = fillIn(entry, { folders });
    const args = { agent: agent.title, command: agent.command };
    if (lack) return verdictOn({ code: 'agent-unstartable', args, detail: lack });
    const program = findProgram(agent, folders[0] ?? homedir());
    if (!program) return { ...verdictOn({ code: 'agent-missing', args }), fix: 'settings' };
    return { status: 'ok', text: t('Installed at {0}. Its sign-in is not checked.', program) };
  }

  const named = Object.keys(config.agents).map((name) => name.toLowerCase());
  const agents = agentsIn(config).filter(({ name }) => named.includes(name.toLowerCase()));
  await Promise.all(
    agents.map((agent) => check({ area: 'agent', name: agent.name }, () => examine(agent))),
  );
}
