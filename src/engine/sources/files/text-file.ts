import { hash } from 'node:crypto';
import type { Sighting } from '../../conversation/events.ts';
import type { ToolContext } from '../../tools/tool.ts';
import { type Encoding, encodingOf, toText } from './encoding.ts';
import type { FileRef, Stage } from './file-tool.ts';

export interface TextFile {
  /** What the user sees: unsaved typing included, no byte order mark, the real line endings. */
  text: string;
  /** What is on disk. */
  bytes: Buffer;
  encoding: Encoding;
}

/** Undefined when there is no such file. */
export async function openText(ref: FileRef, stage: Stage): Promise<TextFile | undefined> {
  const content = await ref.load(stage);
  if (!content) return undefined;
  const { bytes, unsaved } = content;
  const encoding = await encodingOf(bytes);
  if (!encoding) {
    throw new Error(`${ref.label} is a binary file of ${bytes.length} bytes, not text.`);
  }
  return { text: unsaved ?? toText(bytes, encoding), bytes, encoding };
}

/** How much of this very text the model has seen, which may be none of it. */
export function sightingOf({ id }: FileRef, text: string, context: ToolContext): Sighting {
  const version = hash('sha256', text, 'base64url').slice(0, 22);
  const last = context.lastSeen(id);
  return last?.hash === version ? last : { path: id, hash: version, lines: 0, whole: text === '' };
}
