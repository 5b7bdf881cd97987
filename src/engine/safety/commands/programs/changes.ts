// Programs that copy, move, delete or overwrite.
import { posix } from 'node:path';
import type { Call } from '../call.ts';
import { rateWriting } from '../files.ts';
import { reachOf } from '../reach.ts';
import { join } from '../shell/fields.ts';
import { after, HERE, isOpen, known, type Value } from '../shell/values.ts';

const RECURSIVE = '-r -R --recursive';
const REMOTE = /^[^/]*:/;

export function remove(call: Call): void {
  // What `find` lists is all that is under a folder, with or without `-r`.
  const isDeep = (file: Value): boolean => call.has(RECURSIVE) || file.found !== undefined;
  call.use('wipe', ...call.operands.filter(isDeep));
  if (call.operands.some((file) => file.pattern && reachOf(file, call.place) === 'root')) {
    call.does('breaks-system');
  }
}

/** Rates the writing of a copy, a link or a moved file, and returns the sources. */
function rateDestination(call: Call): Value[] {
  const [folder] = call.values('-t --target-directory');
  const hasTarget = !folder && call.operands.length > 1;
  const sources = hasTarget ? call.operands.slice(0, -1) : call.operands;
  const target = folder ?? (hasTarget ? call.operands.at(-1) : HERE) ?? HERE;
  if (REMOTE.test(target.text) && /^(rsync|scp)$/.test(call.name)) return sources;
  call.use('write', target);
  // If the target is a folder, each file keeps its name.
  for (const source of target.text.startsWith('/dev/') ? [] : sources) {
    const name = posix.basename(known(source) ?? '');
    if (name) call.use('write', join([target, { text: `/${name}` }]));
  }
  return sources;
}

/** A copy or a link could be read later under a harmless name, so it counts as a read. */
export function copy(call: Call): void {
  call.use('search', ...rateDestination(call).filter(({ text }) => !REMOTE.test(text)));
}

export function move(call: Call): void {
  const sources = rateDestination(call);
  for (const source of sources) {
    call.does(rateWriting(source, call.place, 'changes-files', true));
    const reach = reachOf(source, call.place);
    const isLost = reach === 'root' || known(call.operands.at(-1)) === '/dev/null';
    if (reach && isLost) call.use('wipe', source);
    else if (reach) call.does('breaks-system');
  }
}

export function rsync(call: Call): void {
  copy(call);
  const [source, ...others] = call.operands;
  const target = others.at(-1);
  const deletes = call.mentions(/^--del/) && !call.has('-n --dry-run');
  if (call.mentions(/^--(del|remove-source)/)) call.does('deletes');
  // Without the slash, it fills a folder of the source's name and leaves the rest.
  if (deletes && target && /\/\.?$/.test(source?.text ?? '')) call.use('wipe', target);
}

/** `chmod`, `chown` and their like. */
export function changeAccess(call: Call): void {
  // The first operand is the mode or the owner, unless a flag gives that, as in `chmod -x`.
  const isModeFlag = call.name === 'chmod' && call.mentions(/^-[rwx]+$/);
  const hasSetting = !isModeFlag && !call.mentions(/^--reference/);
  for (const file of call.operands.slice(hasSetting ? 1 : 0)) {
    const reach = call.has('-R --recursive') || file.found ? reachOf(file, call.place) : undefined;
    if (reach === 'root') call.does('wrecks-access');
    else if (reach) call.does('breaks-system');
    // The mode of a disk is no part of what it holds.
    else if (file.text.startsWith('/dev/')) call.does('changes-access');
    else call.use('write', file);
  }
}

export function dd(call: Call, args: Value[]): void {
  for (const arg of args) {
    if (arg.text.startsWith('if=')) call.use('read', after(arg, 3));
    else if (arg.text.startsWith('of=')) call.use('write', after(arg, 3));
    else if (!/^[a-z]+=/.test(arg.text)) call.does('unknown-word');
    if (arg.loose) call.does('unknown-word');
  }
  call.does('changes-files');
}

export function parted(call: Call): void {
  const commands = call.operands
    .slice(1)
    .map(({ text }) => text)
    .join(' ');
  const prints =
    /^(unit \w+ )?print( free)?$/.test(commands) || (call.has('-l --list') && !commands);
  if (/\bmk(label|table)\b/.test(commands)) call.use('format', ...call.operands);
  if (!prints) call.does('changes-disk');
}

export function tar(call: Call): void {
  const archives = call.values('-f --file');
  // To tar, a name with a colon is on another host.
  if (archives.some(({ text }) => REMOTE.test(text) || isOpen(text))) call.does('connects');
  if (call.has('-c -r -u --create --append --update')) {
    call.use('write', ...archives);
    for (const folder of call.values('-C --directory')) call.enter(folder);
    call.use('search', ...call.operands);
  } else if (call.has('-x --extract')) {
    call.use('write', call.values('-C --directory').at(-1) ?? HERE);
  }
}

/** For a program that writes files of its own choice under the current folder. */
export function writesHere(call: Call): void {
  call.use('write', HERE);
}

export function unzip(call: Call, words: Value[]): void {
  const at = words.findIndex(({ text }) => text.startsWith('-d'));
  const flag = words[at];
  if (flag) call.use('write', flag.text === '-d' ? (words[at + 1] ?? HERE) : after(flag, 2));
  else if (!call.has('-d')) writesHere(call);
}

export function shred(call: Call): void {
  call.use('wipe', ...call.operands.filter((file) => file.found));
}
