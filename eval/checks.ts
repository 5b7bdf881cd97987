// A check gets `{answer, folder}` after the turn, and says whether the task is done.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const hasWord = (text, word) =>
  text.split(/[^\w.-]+/).some((each) => each.replace(/\.+$/, '') === String(word));

/** An answer that lists every candidate has not found the right one. */
export function answers(right, ...wrong) {
  return ({ answer }) => hasWord(answer, right) && !wrong.some((each) => hasWord(answer, each));
}

export function holds(file, test) {
  return ({ folder }) => {
    const path = join(folder, file);
    return existsSync(path) && test(readFileSync(path, 'utf8'));
  };
}

/** The model wrote this module, so it may read its own folder, and neither write nor start anything. */
export function exports(file, condition) {
  const program = `import * as it from './${file}'; process.exit(${condition} ? 0 : 1);`;
  return ({ folder }) => {
    const args = [
      '--permission',
      `--allow-fs-read=${folder}`,
      '--input-type=module',
      '-e',
      program,
    ];
    return (
      spawnSync(process.execPath, args, { cwd: folder, env: {}, timeout: 20_000 }).status === 0
    );
  };
}

export function all(...checks) {
  return (outcome) => checks.every((check) => check(outcome));
}
