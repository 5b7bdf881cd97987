// A prompt's blocks as a message. What they attach is judged as an `@` in the panel is.
import { fileURLToPath } from 'node:url';
import { type ContentBlock, type EmbeddedResource, RequestError } from '@agentclientprotocol/sdk';
import { ProblemError } from '../../engine/conversation/messages.ts';
import type { Attached } from '../../engine/conversation/user-message.ts';
import type { Lines } from '../../engine/mentions/attach.ts';
import type { Mentions } from '../../engine/mentions/mentions.ts';

export interface Prompt {
  text: string;
  attached: Attached[];
  /** Why some things are left out. Editors add the open file unasked, so that is no failure. */
  omissions: string[];
}

/** Undefined unless it is a file of this machine. Editors name lines as `#L3:5` or `#L3-L5`. */
function placeOf(uri: string): { path: string; lines?: Lines } | undefined {
  try {
    const [, first, last = first] = /#L(\d+)(?:[:-]L?(\d+))?$/.exec(uri) ?? [];
    const lines = first ? { first: Number(first), last: Number(last) } : undefined;
    return { path: fileURLToPath(uri), lines };
  } catch {
    return undefined;
  }
}

async function attachResource(
  { resource }: EmbeddedResource,
  mentions: Mentions,
): Promise<Attached> {
  const { path, lines } = placeOf(resource.uri) ?? {};
  const bytes =
    'text' in resource ? Buffer.from(resource.text) : Buffer.from(resource.blob, 'base64');
  const label = `${path ?? resource.uri}${lines ? `:${lines.first}-${lines.last}` : ''}`;
  return mentions.attachCopy(path ?? 'attachment', label, bytes);
}

/** A string stands in the text, and attaches nothing. */
async function read(
  block: ContentBlock,
  mentions: () => Promise<Mentions>,
): Promise<Attached | string> {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'image':
      return (await mentions()).attachCopy('image', 'image', Buffer.from(block.data, 'base64'));
    case 'resource':
      return attachResource(block, await mentions());
    case 'resource_link': {
      const place = placeOf(block.uri);
      return place ? (await mentions()).attach(place.path, place.lines) : block.uri;
    }
    default:
      throw RequestError.invalidParams(undefined, `Belay takes no ${block.type}.`);
  }
}

/** What one block adds to the prompt. */
interface Part {
  words: string;
  attached?: Attached;
  omission?: string;
}

async function partOf(block: ContentBlock, mentions: () => Promise<Mentions>): Promise<Part> {
  const mention = (label: unknown): string => (block.type === 'image' ? '' : `@${label}`);
  try {
    const given = await read(block, mentions);
    if (typeof given === 'string') return { words: given };
    return { words: mention(given.label), attached: given };
  } catch (error) {
    const isOmitted = error instanceof ProblemError && error.problem.code.startsWith('attach-');
    if (!isOmitted) throw error;
    return { words: mention(error.problem.args?.label), omission: error.message };
  }
}

export async function readPrompt(
  blocks: ContentBlock[],
  mentions: () => Promise<Mentions>,
): Promise<Prompt> {
  const prompt: Prompt = { text: '', attached: [], omissions: [] };
  for (const block of blocks) {
    const { words, attached, omission } = await partOf(block, mentions);
    const touches = /\S/.test(prompt.text.slice(-1)) && /^\S/.test(words);
    prompt.text += touches ? ` ${words}` : words;
    if (attached) prompt.attached.push(attached);
    if (omission) prompt.omissions.push(omission);
  }
  return prompt;
}
