import { readlink } from 'node:fs/promises';
import { type Entry, nameOf } from '../../../conversation/changes.ts';
import type { Rating, ToolResult } from '../../../conversation/events.ts';
import { errorText } from '../../../conversation/messages.ts';
import { riskiest } from '../../../safety/levels.ts';
import { rated } from '../../../safety/paths.ts';
import type { Action, ToolContext } from '../../../tools/tool.ts';
import { encodingOf, toText } from '../encoding.ts';
import { countLines, toLf } from '../lines.ts';
import { statItself } from '../places.ts';
import { overtaken, ratingsAt, sizeOf, tooMuch, type Tree, treeAt } from './tree.ts';

const MAX_MB = 100;

export function proposeDeletion(given: string, context: ToolContext): Action {
  const tree = treeAt(given, context);
  if (tree.bytes > MAX_MB * 2 ** 20) throw tooMuch(tree, `${MAX_MB} MB`);
  const { path, label, entries, version } = tree;
  return {
    rating: riskiest(ownRating(tree), ratingsAt(tree, tree, context)),
    proposal: { kind: 'delete', path, label, entries, version },
    async run({ signal }) {
      const assertUnchanged = (): void => {
        if (treeAt(given, context).version !== version) throw overtaken(tree);
      };
      assertUnchanged();
      const kept: Entry[] = [];
      for (const entry of entries) {
        kept.push(await keep(entry, tree, context));
        signal.throwIfAborted();
      }
      // Only what has been copied may go.
      assertUnchanged();
      return remove({ ...tree, entries: kept }, context);
    },
  };
}

/** Undo restores neither a hard link nor an owner, and "apply edits" must not cover folders. */
function ownRating({ label, entries, stats }: Tree): Rating {
  const user = process.getuid?.();
  const hasHardLink = stats.some((each) => each.isFile() && each.nlink > 1);
  const hasOtherOwner = user !== undefined && stats.some(({ uid }) => uid !== user);
  if (hasHardLink || hasOtherOwner) return rated('medium', 'deletes-shared', label);
  if (entries.length > 1) return rated('medium', 'deletes-folder', label);
  return rated('low', 'deletes-workspace', label);
}

async function keep(entry: Entry, tree: Tree, { files, attachments }: ToolContext): Promise<Entry> {
  const { path, label } = nameOf(entry, tree);
  if (entry.type === 'folder') return entry;
  if (entry.type === 'link') {
    return { ...entry, bytes: await attachments.save(await readlink(path, 'buffer')) };
  }
  const content = await files.read(path);
  if (!content) throw overtaken(tree);
  if (content.unsaved !== undefined) {
    throw new Error(`${label} has unsaved changes. Nothing was deleted. Tell the user.`);
  }
  const bytes = await attachments.save(content.bytes);
  const encoding = await encodingOf(content.bytes);
  if (!encoding) return { ...entry, bytes };
  const text = toText(content.bytes, encoding);
  const name = content.bytes.equals(Buffer.from(text)) ? bytes : await attachments.save(text);
  return { ...entry, bytes, text: name, lines: countLines(toLf(text)) };
}

async function remove(tree: Tree, { files }: ToolContext): Promise<ToolResult> {
  const { path, label, entries } = tree;
  const data = { kind: 'delete', path, label, entries } as const;
  try {
    await files.remove(path);
    return { success: true, message: `Deleted ${label}${sizeOf(tree)}.`, data };
  } catch (error) {
    const gone = entries.filter((entry) => !statItself(nameOf(entry, tree).path));
    if (gone.length === 0) throw error;
    const message = `Only a part of ${label} was deleted. ${errorText(error)}`;
    return { success: false, message, data: { ...data, entries: gone } };
  }
}
