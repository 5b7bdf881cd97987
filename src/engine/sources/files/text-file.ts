import { hash } from 'node:crypto';
import type { Sighting } from '../../conversation/events.ts';
import type { ToolContext } from '../../tools/tool.ts';
import { type Encoding, encodingOf, toText } from './encoding.ts';
import type { Place } from './locate.ts';

export interface TextFile {
  /** What the user sees: unsaved typing included, no byte order mark, the real line endings. */
  text: string;
  /** What is on disk. */
  bytes: Buffer;
  encoding: Encoding;
}

/** Undefined when there is no such file. */
export async function openText(place: Place, context: ToolContext): Promise<TextFile | undefined> {
  const content = await context.files.read(place.path);
  if (!content) return undefined;
  const { bytes, unsaved } = content;
  const encoding = await encodingOf(bytes);
  if (!encoding) {
    throw new Error(`${place.label} is a binary file of ${bytes.length} bytes, not text.`);
  }
  return { text: unsaved ?? toText(bytes, encoding), bytes, encoding };
}

/** How much of this very text the model has seen, which may be none of it. */
export function sightingOf({ path }: Place, text: string, context: ToolContext): Sighting {
  const version = hash('sha256', text, 'base64url').slice(0, 22);
  const last = context.lastSeen(path);
  return last?.hash === version ? last : { path, hash: version, lines: 0, whole: text === '' };
}
