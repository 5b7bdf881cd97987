import { readlinkSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, relative, resolve } from 'node:path';
import { type Entry, nameOf } from '../../../conversation/changes.ts';
import type { Rating } from '../../../conversation/events.ts';
import { riskiest } from '../../../safety/levels.ts';
import { isInside, rated } from '../../../safety/paths.ts';
import type { Action, ToolContext } from '../../../tools/tool.ts';
import { statOf } from '../disk-view.ts';
import { encodingOf, toText } from '../encoding.ts';
import { identityOf, isTaken, missingFolders, removeIfEmpty, statItself } from '../places.ts';
import { overtaken, ratingsAt, sizeOf, type Spot, spotOf, type Tree, treeAt } from './tree.ts';

const MAX_SEARCHED_BYTES = 20 * 2 ** 20;

export async function proposeMove(
  given: string,
  wanted: string,
  context: ToolContext,
): Promise<Action> {
  const tree = treeAt(given, context);
  const target = targetOf(wanted, tree, context);
  const { path, label, entries, version } = tree;
  const to = { path: target.path, label: target.label };
  const move = { kind: 'move', path, label, to, entries } as const;
  return {
    rating: await rate(tree, target, context),
    proposal: { ...move, version },
    async run({ signal }) {
      if (treeAt(given, context).version !== version) throw overtaken(tree);
      if (targetOf(wanted, tree, context).path !== to.path) throw overtaken(to);
      signal.throwIfAborted();
      const made = missingFolders(to.path);
      try {
        await mkdir(dirname(to.path), { recursive: true });
        await context.files.move(path, to.path);
      } catch (error) {
        made.toReversed().forEach(removeIfEmpty);
        throw error;
      }
      const what = `${label} to ${to.label}${sizeOf(tree)}`;
      const message = `Moved ${what}. References to it are unchanged.`;
      const moved = entries.map((entry, at) => ({
        ...entry,
        identity: identityOf(tree.stats[at]!),
      }));
      return { success: true, message, data: { ...move, entries: moved, made } };
    },
  };
}

function targetOf(wanted: string, tree: Tree, { folders }: ToolContext): Spot {
  const target = spotOf(wanted, folders);
  if (target.path === tree.path) throw new Error(`That would leave ${tree.label} where it is.`);
  const isFile = tree.entries[0]?.type !== 'folder';
  const taken = isTaken(target.path, tree.path);
  if ((isFile && /[\\/]$/.test(wanted)) || (taken && statOf(target.path)?.isDirectory())) {
    throw new Error(`${wanted} names a folder. Give the whole new path, which must not exist yet.`);
  }
  if (taken) throw new Error(`${target.label} exists. Choose another name, or delete it first.`);
  // Windows takes a new letter case for the same path.
  if (relative(tree.path, target.path) && isInside(target.path, tree.path)) {
    throw new Error(`${tree.label} cannot be moved into itself.`);
  }
  return target;
}

async function rate(tree: Tree, target: Spot, context: ToolContext): Promise<Rating> {
  const links = tree.entries.filter(({ type }) => type === 'link');
  const rating = riskiest(rated('low', 'moves-workspace', tree.label), [
    ...ratingsAt(tree, tree, context),
    ...ratingsAt(target, tree, context),
    ...links.map((link) => rateLink(link, tree, target)),
  ]);
  if (rating.level !== 'low') return rating;
  const isRespelledFolder = statItself(target.path)?.isDirectory();
  if (isRespelledFolder) return rated('medium', 'moves-respelled', tree.label);
  return (await rateContent(tree, context)) ?? rating;
}

/** A link to a folder gives all that is in there new names, which may be guarded ones. */
function rateLink(link: Entry, tree: Tree, target: Spot): Rating {
  const [from, to] = [nameOf(link, tree), nameOf(link, target)];
  const leads = readlinkSync(from.path);
  const ends = [from, to].map(({ path }) => statOf(resolve(dirname(path), leads)));
  return ends.some((end) => end?.isDirectory())
    ? rated('high', 'edits-unchecked', to.label)
    : rated('medium', 'moves-link', from.label);
}

/** Under a new name, a secret can get past .gitignore or into a folder that is served. */
async function rateContent(tree: Tree, { files, secrets }: ToolContext): Promise<Rating | void> {
  if (tree.bytes > MAX_SEARCHED_BYTES) return rated('medium', 'moves-unchecked', tree.label);
  for (const entry of tree.entries.filter(({ type }) => type === 'file')) {
    const { path, label } = nameOf(entry, tree);
    const content = await files.read(path);
    const encoding = content && (await encodingOf(content.bytes));
    if (!encoding) continue;
    const texts = [toText(content.bytes, encoding), content.unsaved ?? ''];
    const holdsSecret = texts.some((text) => secrets.find(text).length > 0);
    if (holdsSecret) return rated('medium', 'moves-secret', label);
  }
}
