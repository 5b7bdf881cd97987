// An approach that keeps working becomes the draft of a skill.
import { join } from 'node:path';
import type { StoredMemory } from '../store/memory-rows.ts';
import { clip } from './text.ts';
import type { SkillDraft } from './types.ts';

const TIMES = 3;
const MAX_NAME = 48;

/** A single command is no procedure, and neither is "edit, then test". */
export function isProven({ worked, failed, detail }: StoredMemory): boolean {
  const commands = detail.steps?.filter((step) => step.startsWith('`')) ?? [];
  return worked >= TIMES && worked > 2 * failed && commands.length > 1;
}

function nameOf({ topic, detail }: StoredMemory): string {
  const programs = (detail.approach ?? []).map((step) => step.toLowerCase().match(/[a-z\d]+/)?.[0]);
  const name = [...new Set([topic, ...programs.filter(Boolean)])].slice(0, 4).join('-');
  return name.slice(0, MAX_NAME).replace(/-$/, '');
}

/** One from a host goes with the user's own skills, since a host belongs to no project. */
export function draftOf(
  procedure: StoredMemory,
  home: string,
  isTaken: (path: string) => boolean,
): SkillDraft {
  const { id, scope, text: task, detail } = procedure;
  const skills = join(scope.kind === 'workspace' ? join(scope.folder, '.belay') : home, 'skills');
  const pathOf = (name: string): string => join(skills, name, 'SKILL.md');
  const plain = nameOf(procedure);
  const name = isTaken(pathOf(plain)) ? `${plain}-${id.slice(0, 6)}` : plain;
  const lines = [
    '---',
    `name: ${name}`,
    `description: ${JSON.stringify(`Steps that have worked for tasks such as: ${task}`)}`,
    '---',
    '',
    `# ${clip(task, 80)}`,
    '',
    'Check that each step fits before you take it.',
    '',
    ...(detail.steps ?? []).map((step, at) => `${at + 1}. ${step}`),
    ...(detail.hint ? ['', detail.hint] : []),
  ];
  return { id, name, path: pathOf(name), text: `${lines.join('\n')}\n` };
}
