// What a server sends back, as text and images.
import type {
  CallToolResult,
  ContentBlock,
  ReadResourceResult,
} from '@modelcontextprotocol/client';
import type { Image, ToolResult } from '../../engine/conversation/events.ts';
import { sum } from '../../engine/sum.ts';

type Contents = ReadResourceResult['contents'][number];

/** What model services take. The size is that of the base64 text. */
const IMAGE_TYPE = /^image\/(?:png|jpeg|gif|webp)$/;
const MAX_IMAGE_MB = 5;
const MAX_ALL_IMAGES_MB = 10;
const MAX_IMAGES = 8;
const TEXT_TYPE = /^text\/|[/+](?:json|xml|yaml)\b/;

/** `images` takes those that can be shown. */
function binaryText(base64: string, given = 'binary data', images?: Image[]): string {
  const mimeType = given.toLowerCase().replace('image/jpg', 'image/jpeg');
  if (TEXT_TYPE.test(mimeType)) return Buffer.from(base64, 'base64').toString();
  const what = `${mimeType}, ${Math.ceil((base64.length * 0.75) / 1000)} kB`;
  if (!images || !base64 || !IMAGE_TYPE.test(mimeType)) return `[${what}: cannot be shown]`;
  const total = base64.length + sum(images, (image) => image.base64.length);
  if (base64.length > MAX_IMAGE_MB * 1e6) return `[${what}: too large to be shown]`;
  if (images.length === MAX_IMAGES || total > MAX_ALL_IMAGES_MB * 1e6) {
    return `[${what}: one image too many to be shown]`;
  }
  images.push({ mimeType, base64 });
  return `[Image ${images.length}]`;
}

export function contentsText(contents: Contents, images?: Image[]): string {
  return 'text' in contents ? contents.text : binaryText(contents.blob, contents.mimeType, images);
}

export function blockText(block: ContentBlock, images?: Image[]): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'image':
    case 'audio':
      return binaryText(block.data, block.mimeType, images);
    case 'resource':
      return `[Resource ${block.resource.uri}]\n${contentsText(block.resource, images)}`;
    case 'resource_link':
      return [`[Link ${block.uri}]`, block.name, block.description].filter(Boolean).join(' ');
  }
}

function leavesOf(value: unknown, leaves = new Set<string>()): Set<string> {
  if (typeof value !== 'object') return leaves.add(String(value));
  for (const each of Object.values(value ?? {})) leavesOf(each, leaves);
  return leaves;
}

/** A text that is JSON stands for the values in it too. */
function valuesIn(content: ContentBlock[]): Set<string> {
  const values = leavesOf(content);
  for (const text of leavesOf(content)) {
    try {
      leavesOf(JSON.parse(text), values);
    } catch {
      // It is plain text.
    }
  }
  return values;
}

/** Servers send their structured result as text too: as JSON, or with a wrapper around the text. */
function addsTo(content: ContentBlock[], structured: unknown): boolean {
  const json = JSON.stringify(structured);
  if (content.some((block) => block.type === 'text' && block.text === json)) return false;
  const said = valuesIn(content);
  return content.length === 0 || [...leavesOf(structured)].some((leaf) => !said.has(leaf));
}

export function resultOf({ content = [], structuredContent, isError }: CallToolResult): ToolResult {
  const images: Image[] = [];
  let texts = content.map((block) => blockText(block, images));
  if (structuredContent !== undefined && addsTo(content, structuredContent)) {
    const values = leavesOf(structuredContent);
    const binaries = new Set(content.flatMap((block) => ('data' in block ? block.data : [])));
    const json = JSON.stringify(structuredContent, (_, value) =>
      binaries.has(value) ? '…' : value,
    );
    texts = [...texts.filter((text) => !values.has(text)), json];
  }
  const message = texts.join('\n').toWellFormed();
  return { success: !isError, message, ...(images.length > 0 && { images }) };
}
