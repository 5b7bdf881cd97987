// Runs scripts/tasks/NAME.ts on a Node that can, with the project's packages installed.
// Plain JavaScript, because this file must itself run on Node 20.
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { condaProgram, root, run } from './programs.mjs';

function findNode() {
  if (process.features.typescript) return process.execPath;
  return condaProgram('node', 'nodejs=22', 'Node 22.18 or later, from https://nodejs.org');
}

function installPackages() {
  const stamp = join(root, 'node_modules', '.lockfile-hash');
  const lockfile = readFileSync(join(root, 'package-lock.json'));
  const hash = createHash('sha256').update(lockfile).digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === hash) return;
  // npm inherits NODE_ENV=production, and the --global of an install that has led here.
  run('npm', ['ci', '--ignore-scripts', '--include=dev', '--global=false']);
  writeFileSync(stamp, hash);
}

const [task, ...args] = process.argv.slice(2);
const node = findNode();
process.env.PATH = [dirname(node), join(root, 'node_modules', '.bin'), process.env.PATH].join(
  delimiter,
);
installPackages();
run(node, [join('scripts', 'tasks', `${task}.ts`), ...args]);
