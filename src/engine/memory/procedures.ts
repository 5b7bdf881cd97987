// An approach that keeps working becomes the draft of a skill.
import { join, parse } from 'node:path';
import { clip } from '../sources/files/lines.ts';
import type { StoredMemory } from '../store/memory-rows.ts';
import { partsOf } from './steps.ts';
import type { SkillDraft } from './types.ts';

const TIMES = 3;
const MAX_NAME = 48;
const MAX_NAME_PARTS = 4;
/** They say nothing of a step. What they are given to run does. */
const RUNNERS = new Set(
  `sh bash zsh pwsh node deno bun tsx ts-node python python3 ruby perl php java
  npm npx pnpm yarn uv uvx poetry bundle make just run exec`.split(/\s+/),
);

function commandsOf({ detail: { steps = [] } }: StoredMemory): string[] {
  return steps.filter((step) => step.startsWith('`')).map((step) => step.slice(1, -1));
}

/** A single command is no procedure, and neither is "edit, then test". */
export function isProven(experience: StoredMemory): boolean {
  const { worked, failed } = experience;
  return worked >= TIMES && worked > 2 * failed && commandsOf(experience).length > 1;
}

/** Such as "docker" for `docker image prune`, and "migrate" for `node scripts/migrate.js`. */
function labelOf(command: string): string {
  const telling = command
    .toLowerCase()
    .split(/\s+/)
    .map((word) => parse(word).name)
    .find((word) => !word.startsWith('-') && !RUNNERS.has(word));
  return telling?.match(/[a-z\d]+/g)?.join('-') ?? '';
}

function nameOf(procedure: StoredMemory): string {
  const labels = commandsOf(procedure).flatMap(partsOf).map(labelOf).filter(Boolean);
  // "code" is the topic of all that fits no other.
  const topic = procedure.topic === 'code' && labels.length > 0 ? [] : [procedure.topic];
  const name = [...new Set([...topic, ...labels])].slice(0, MAX_NAME_PARTS).join('-');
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
