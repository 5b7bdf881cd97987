// VS Code's own extensions, cut down to those that a story needs. The rest cost seconds at each start.
import { existsSync, globSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { codeServer } from '../../scripts/programs.mjs';
import { writeFiles } from './folders.ts';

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

function shippedFolder() {
  // As conda, an archive and npm lay code-server out.
  const cwd = dirname(dirname(realpathSync(codeServer())));
  const [found] = globSync('{share/code-server,.,..}/lib/vscode/extensions', { cwd });
  if (!found) throw new Error(`code-server's extensions are not under ${cwd}.`);
  return realpathSync(join(cwd, found));
}

/** Links these and `names` into a folder under `parent`, and returns it. */
export function linkBuiltIns(parent, names) {
  const folder = join(parent, 'built-in');
  if (existsSync(folder)) return folder;

  mkdirSync(folder);
  const shipped = shippedFolder();
  const kept = new Set([...ALWAYS, ...names]);
  for (const name of kept) symlinkSync(realpathSync(join(shipped, name)), join(folder, name));

  // For one that the server lacks, the page would start its own copy, whose code is not shipped.
  // An empty extension of the same name takes its place.
  for (const path of globSync('*/package.json', { cwd: shipped })) {
    const manifest = JSON.parse(readFileSync(join(shipped, path), 'utf8'));
    if (kept.has(dirname(path)) || !manifest.browser) continue;
    const { name, publisher, version, engines } = manifest;
    writeFiles(folder, { [path]: JSON.stringify({ name, publisher, version, engines }) });
  }
  return folder;
}
