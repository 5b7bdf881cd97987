// The outside agents that can be picked: the presets, and the entries of the setting `agents`.
import { statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { AgentEntry } from '../config/agent-schema.ts';
import { resolvePath } from '../config/layers.ts';
import type { Config } from '../config/schema.ts';
import type { ModelChoice } from '../conversation/model-choice.ts';

export interface OutsideAgent extends Required<AgentEntry> {
  name: string;
  title: string;
  /** What the user runs to sign in, if that is not the bare command. */
  signIn?: string;
  /** It writes a file to the disk even if it sends it to Belay, and two writers would collide. */
  writesItself?: true;
}

/** Whatever their own settings say, these then ask before an edit or a command. */
const ASKING = ['--approval-mode', 'default'];

const PRESETS: Record<string, Omit<OutsideAgent, 'name'>> = {
  kiro: {
    title: 'Kiro CLI',
    command: 'kiro-cli',
    args: ['acp'],
    env: {},
    signIn: 'kiro-cli login',
  },
  opencode: {
    title: 'opencode',
    command: 'opencode',
    args: ['acp'],
    env: {},
    signIn: 'opencode auth login',
    writesItself: true,
  },
  gemini: { title: 'Gemini CLI', command: 'gemini', args: ['--acp', ...ASKING], env: {} },
  qwen: { title: 'Qwen Code', command: 'qwen', args: ['--acp', ...ASKING], env: {} },
};

/** An entry with a preset's name changes what it gives, and keeps the rest. */
export function agentsIn({ agents }: Pick<Config, 'agents'>): OutsideAgent[] {
  const byName = new Map<string, OutsideAgent>();
  for (const [name, entry] of [...Object.entries(PRESETS), ...Object.entries(agents)]) {
    const key = name.toLowerCase();
    const base = byName.get(key) ?? { name, title: name, command: name, args: [], env: {} };
    byName.set(key, { ...base, ...entry, env: { ...base.env, ...entry.env } });
  }
  return [...byName.values()];
}

export function agentNamed(config: Pick<Config, 'agents'>, name: string): OutsideAgent | undefined {
  return agentsIn(config).find((each) => each.name.toLowerCase() === name.toLowerCase());
}

/** As the composer shows it. */
export function agentTitle(config: Config, { agent }: ModelChoice): string | undefined {
  return agent && (agentNamed(config, agent)?.title ?? agent);
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A bare name is never looked for in `folder`, where a project could have put its own. */
export function findProgram({ command, env }: OutsideAgent, folder: string): string | undefined {
  const path = env.PATH ?? process.env.PATH ?? '';
  const places = /[\\/]/.test(command)
    ? [resolvePath(command, folder)]
    : path
        .split(delimiter)
        .filter(isAbsolute)
        .map((each) => join(each, command));
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', '.bat', ''] : [''];
  return places.flatMap((place) => endings.map((ending) => place + ending)).find(isFile);
}
