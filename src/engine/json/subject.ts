// The node that a turn works on, as it is now. Whatever rules it out is said before the model is
// asked.
import { describe, errorText, type Problem, ProblemError } from '../conversation/messages.ts';
import { type JsonPath, type JsonTarget, labelOf } from '../conversation/user-message.ts';
import { MaskedText } from '../safety/secrets/masked-text.ts';
import { MASK_LENGTH } from '../safety/secrets/masks.ts';
import type { Span } from '../safety/secrets/spans.ts';
import { locate, type Place } from '../sources/files/locate.ts';
import type { TextFile } from '../sources/files/text-file.ts';
import type { Pipeline } from '../tools/pipeline.ts';
import { standingOf } from './allow.ts';
import { follow } from './carry.ts';
import { JsonError, parse, tryParse, type Value, valueAt } from './document.ts';
import { judgeEdit, readText } from './files.ts';

const MAX_NODE_CHARACTERS = 100_000;
/** Selecting a node counts as consent to read it, except in files with these ratings. */
const NEVER_READ = ['reads-credentials', 'reads-hidden'];

export interface Subject extends TextFile {
  place: Place;
  root: Value;
  path: JsonPath;
  node: Value;
  /** The whole file, since what marks a value as secret may stand outside the node. */
  masked: MaskedText;
  /** Where the node is in the masked text. */
  shown: Span;
}

export function assertAllowed(
  { path, label }: Place,
  folders: string[],
  globs: string[] = [],
): void {
  if (standingOf(path, folders, globs) !== 'outside') return;
  throw new ProblemError({ code: 'json-outside', args: { file: label, globs: globs.join(', ') } });
}

function refused({ label }: Place, detail: string): ProblemError {
  return new ProblemError({ code: 'json-refused', args: { file: label }, detail });
}

async function openFile(place: Place, pipeline: Pipeline): Promise<TextFile> {
  const rulings = [
    await judgeEdit(place, pipeline),
    await pipeline.gate.judgeRead('read_file', place),
  ];
  for (const { decision, rating } of rulings) {
    if (decision === 'refuse' || NEVER_READ.includes(rating.reason.code)) {
      throw refused(place, describe(rating.reason));
    }
  }
  return readText(place.path, pipeline.context).catch((error: unknown) => {
    throw refused(place, errorText(error));
  });
}

function passesDuplicate(root: Value, path: JsonPath): boolean {
  return path.some((key, depth) => {
    const siblings = valueAt(root, path.slice(0, depth))?.children ?? [];
    return siblings.filter((sibling) => sibling.key === key).length > 1;
  });
}

/** Undefined within a secret. */
function maskedOffset(offset: number, secrets: Span[]): number | undefined {
  const before = secrets.filter(({ start }) => start < offset);
  if (before.some(({ end }) => end > offset)) return undefined;
  return before.reduce((at, { start, end }) => at + MASK_LENGTH - (end - start), offset);
}

/**
 * `selectedIn` is the text that the target's path was meant for, if that is not the present one.
 */
export async function openSubject(
  target: JsonTarget,
  selectedIn: string | undefined,
  pipeline: Pipeline,
  allow?: string[],
): Promise<Subject> {
  const { folders, secrets } = pipeline.context;
  const place = locate(target.file, pipeline.context);
  const problem = (
    code: Problem['code'],
    more?: Problem['args'],
    detail?: string,
  ): ProblemError => {
    const args = { file: place.label, node: secrets.mask(labelOf(target.path)), ...more };
    return new ProblemError({ code, args, detail });
  };
  assertAllowed(place, folders, allow);
  const file = await openFile(place, pipeline);
  const root = tryParse(file.text);
  if (root instanceof JsonError) throw problem('json-broken', { line: root.line }, root.message);

  const path =
    selectedIn === undefined ? target.path : follow(parse(selectedIn), target.path, root);
  if (passesDuplicate(root, path ?? [])) throw problem('json-duplicate');
  const node = path && valueAt(root, path);
  if (!node) throw problem('json-no-node');
  if (node.text.length > MAX_NODE_CHARACTERS) {
    throw problem('json-too-large', { limit: MAX_NODE_CHARACTERS });
  }

  const found = secrets.find(file.text);
  const [start, end] = [maskedOffset(node.start, found), maskedOffset(node.end, found)];
  if (start === undefined || end === undefined) {
    throw refused(place, 'The node is part of a secret.');
  }
  const masked = new MaskedText(file.text, secrets);
  return { ...file, place, root, path, node, masked, shown: { start, end } };
}

/** The node as the model sees it. */
export function shownText({ masked, shown }: Subject): string {
  return masked.text.slice(shown.start, shown.end);
}
