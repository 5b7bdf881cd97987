// The other agents, as a section of the composer's picker.
import { homedir } from 'node:os';
import * as vscode from 'vscode';
import { agentNamed, agentsIn, findProgram } from '../../engine/acp/presets.ts';
import type { Config } from '../../engine/config/schema.ts';
import { fillIn } from '../../engine/config/variables.ts';
import type { ModelChoice } from '../../engine/conversation/model-choice.ts';
import { folders } from '../folders.ts';
import { plainText } from '../plain-text.ts';
import type { Section } from './sections.ts';

export function agentSection(context: {
  config: Config;
  choice: ModelChoice;
}): Section<ModelChoice> {
  const { config, choice } = context;
  const [cwd = homedir()] = folders();
  const picked = choice.agent && agentNamed(config, choice.agent)?.name;
  const rows = agentsIn(config).map((agent) => {
    const isInstalled = findProgram(fillIn(agent, { folders: folders() }).filled, cwd);
    return {
      label: plainText(agent.title),
      description: isInstalled ? undefined : vscode.l10n.t('not installed'),
      current: agent.name === picked,
      value: { agent: agent.name },
    };
  });
  return { title: vscode.l10n.t('Other agents'), rows };
}
