// What every agent is given to do: the project, the prompt, and the steps that the model takes.
import { execFileSync } from 'node:child_process';
import { writeFiles } from '../../test/rigs/folders.ts';

export const PROMPT = 'Please carry out the scripted task.';
export const LAST_STEP = { text: 'The scripted task is finished.' };
export const ROUNDS = 15;
const LINES = 200;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const pathOf = (file) => `src/file${file}.ts`;

function sourceOf(file) {
  const line = (index) =>
    `export const value_${file}_${index + 1} = (x: number) => x + ${index};\n`;
  return times(LINES, line).join('');
}

/** A git repository with a source file for each round. */
export function makeProject(folder) {
  writeFiles(folder, Object.fromEntries(times(ROUNDS, (file) => [pathOf(file), sourceOf(file)])));
  const author = ['-c', 'user.name=race', '-c', 'user.email=race@example.invalid'];
  const git = (...args) => execFileSync('git', [...author, ...args], { cwd: folder });
  git('init', '--quiet', '--initial-branch=main');
  git('add', '.');
  git('commit', '--quiet', '--no-gpg-sign', '--message=Files to read');
}

/** Each step is a `call` made from an `input`, whose result must hold the `proof`. */
export function readSteps(agent, project) {
  return times(ROUNDS, (file) => {
    const input = `${project}/${pathOf(file)}`;
    return { call: agent.read(input), input, proof: `value_${file}_${LINES} ` };
  });
}

export function shellSteps(agent) {
  return times(ROUNDS, (round) => {
    const proof = String(710_000 + round);
    const input = `echo ${proof}`;
    return { call: agent.shell(input), input, proof };
  });
}

/** Some agents repeat the input in the result, which proves nothing. */
export function isCorrect(result, { input, proof }) {
  return result.replaceAll(input, '').includes(proof);
}
