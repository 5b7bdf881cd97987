// VS Code's own extensions, cut down to those that a story needs. The rest cost seconds at each start.
import { existsSync, globSync, mkdirSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeServer } from '../../scripts/programs.mjs';

/** Themes and the grammars of the files that stories open. None runs any code. */
const ALWAYS = [
  'theme-defaults',
  'theme-seti',
  'diff',
  'javascript',
  'json',
  'log',
  'markdown-basics',
  // It claims SKILL.md, as it does for users.
  'prompt-basics',
  'python',
  'shellscript',
  'typescript-basics',
  'yaml',
];

/** Links these and `names` into a folder under `parent`, and returns it. */
export function linkBuiltIns(parent, names) {
  const folder = join(parent, 'built-in');
  if (existsSync(folder)) return folder;

  // As conda, an archive and npm lay code-server out.
  const cwd = dirname(dirname(realpathSync(codeServer())));
  const [found] = globSync('{share/code-server,.,..}/lib/vscode/extensions', { cwd });
  if (!found) throw new Error(`code-server's extensions are not under ${cwd}.`);
  mkdirSync(folder);
  for (const name of new Set([...ALWAYS, ...names])) {
    symlinkSync(realpathSync(join(cwd, found, name)), join(folder, name));
  }
  return folder;
}
