// What git's flags alone do not tell.
import { posix } from 'node:path';
import { anyOf } from '../../../regexps.ts';
import { below } from '../../paths.ts';
import type { Call } from '../call.ts';
import { matches, upFrom } from '../named-files.ts';
import {
  A_NAME,
  after,
  asPattern,
  escapePattern,
  HERE,
  known,
  PATH,
  type Value,
} from '../shell/values.ts';
import { foldersOf } from '../targets.ts';
import { filesHere } from './lines.ts';

/** Settings that change only how things are shown. */
const DISPLAY = anyOf(
  [
    /^(color\.[\w.]+|core\.(quotepath|abbrev))=\w+$/,
    /^(core\.pager|pager\.\w+)=(cat|false)?$/,
    /^log\.(date|decorate)=[\w-]+$/,
    /^diff\.(renames|noprefix|algorithm|context)=\w+$/,
  ],
  'i',
);

export function gitOptions(call: Call): void {
  const settings = call.values('-c');
  if (!settings.every((setting) => DISPLAY.test(known(setting) ?? ''))) call.does('runs-code');
  if (settings.some(({ text }) => /^alias\./i.test(text))) call.does('hides-code');
  const moves = call.values('-C');
  const last = moves.pop() ?? HERE;
  for (const folder of moves) call.enter(folder);
  const folders = foldersOf(last, call.place);
  if (!folders) call.does('unknown-word');
  else if (folders.some((folder) => isInBareRepository(folder, call))) call.does('runs-project');
  if (last !== HERE) call.enter(last);
}

/** A project can hold a bare repository, whose settings can name programs for git to run. */
function isInBareRepository(folder: string, call: Call): boolean {
  const { folders } = call.place.surroundings;
  const isInner = (path: string): boolean => folders.some((root) => below(path, root));
  if (folders.length === 0 || folders.includes(posix.resolve(folder))) return false;
  const real = call.place.surroundings.resolve(folder);
  return upFrom(real).some((each) => isInner(each) && holds(each, 'HEA[D]', call) !== false);
}

/**
 * Undefined if that cannot be seen. Only a pattern is looked for on the disk, so a plain name must
 * be written as one, as in `HEA[D]`.
 */
function holds(folder: string, pattern: string, { place }: Call): boolean | undefined {
  return matches(`${escapePattern(folder)}/${pattern}`, place.surroundings)?.some(Boolean);
}

/** For commands that show what files hold, now or in a commit. */
export function showsContents(call: Call): void {
  if (call.place.scope.cwd !== undefined) call.use('read', HERE);
  const readsAnyFile = call.has('--no-index --untracked');
  for (const operand of [...call.operands, ...call.values('-L')]) {
    if (operand.found) call.use('read', operand);
    else showsPath(call, operand, readsAnyFile);
  }
  if (call.has('--name-only') && call.hasOnly('--name-only --cached --staged --diff-filter -z')) {
    call.output = filesHere(call);
  }
}

/** The operand may be a path, `revision:path` or `:(magic)path`. */
function showsPath(call: Call, operand: Value, readsAnyFile: boolean): void {
  const file = operand.pattern ? operand : after(operand, operand.text.lastIndexOf(':') + 1);
  const isRevision = !file.text.includes('/') && file.text.includes(A_NAME.text);
  if (isRevision) return;
  const path = known(file)?.replace(/^\(.*?\)/, '');
  // Given a folder outside the repository, `git diff` compares all that is in it.
  const isOutside = readsAnyFile || /^(\/|\.\.(\/|$))/.test(file.text);
  call.use(isOutside ? 'search' : 'read', path === undefined ? file : asPattern(path));
}

export function gitGrep(call: Call): void {
  if (!call.has('-e -f') && !call.operands[0]?.many) call.operands = call.operands.slice(1);
  if (call.has('--no-index --untracked') && call.operands.length === 0) call.use('search', HERE);
  showsContents(call);
}

export function revision(call: Call): Value | undefined {
  if (call.hasOnly('--short --abbrev-ref --verify -q') && call.operands.length === 1) {
    // What it cannot resolve, it prints as it is.
    return /^[\w@][\w@{}~^-]*$/.test(call.operands[0]?.text ?? '') ? A_NAME : undefined;
  }
  if (!call.hasOnly('--show-toplevel') || call.operands.length > 0) return undefined;
  const { cwd } = call.place.scope;
  const folders = cwd === undefined ? [] : upFrom(call.place.surroundings.resolve(cwd));
  return { text: folders.find((folder) => holds(folder, '.gi[t]', call)) ?? PATH };
}

export function gitConfig(call: Call): void {
  const [first, ...others] = call.operands;
  if (/^(get|list)$/.test(first?.text ?? '')) return;
  // After the key, what looks like a flag is the value to set.
  const following = first ? call.args.slice(call.args.indexOf(first) + 1) : [];
  const asks =
    call.has('-l --list --get --get-all --get-regexp') && following.length === others.length;
  const isOneKey = following.length === 0 && known(first)?.includes('.');
  if (asks || isOneKey) return;
  // A setting can name a program that later commands run.
  call.does({ effect: 'writes-guarded', level: 'high', path: '.git/config' });
}

/** `git checkout` overwrites files where it is given paths. */
export function checkout(call: Call): void {
  if (call.has('-b')) return;
  const hasPaths = call.mentions(/^(--|\.)$/) || call.operands.length > 1;
  if (hasPaths || call.operands.some((word) => isFile(word, call))) call.does('discards-work');
}

function isFile({ text, pattern, found }: Value, call: Call): boolean {
  const { cwd } = call.place.scope;
  if (pattern !== undefined || found) return true;
  const lastLetterInBrackets = escapePattern(text).replace(/\w(?=\W*$)/, '[$&]');
  return cwd !== undefined && holds(cwd, lastLetterInBrackets, call) === true;
}

export function tracked(call: Call): Value | undefined {
  return call.hasOnly('-z -m -o -c --others --exclude-standard') ? filesHere(call) : undefined;
}
