// A file, some of its lines or a folder, as a message carries it.
import { errorText, ProblemError } from '../conversation/messages.ts';
import { type Attached, MAX_IMAGE_MB } from '../conversation/user-message.ts';
import type { FileContent } from '../ports.ts';
import { MaskedText } from '../safety/secrets/masked-text.ts';
import { statOf } from '../sources/files/disk-view.ts';
import { encodingOf, toText } from '../sources/files/encoding.ts';
import { countLines, skipLines, toLf } from '../sources/files/lines.ts';
import { list } from '../sources/search/list-files.ts';
import { headOf } from '../store/excerpts.ts';
import { MAX_RESULT_BYTES } from '../tools/tool.ts';
import { assertAllowed, judge, type Judged, type Reader } from './reader.ts';

/** Leaves room for the line that says how to go on. */
export const ATTACHED_BYTES = MAX_RESULT_BYTES - 500;
/** By their first bytes, since a service refuses a JPEG that is named .png. */
const IMAGE_TYPES = Object.entries({
  'image/png': /^\x89PNG\r\n/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/gif': /^GIF8[79]a/,
  'image/webp': /^RIFF.{4}WEBP/s,
});

/** Counted from 1, and both included. */
export interface Lines {
  first: number;
  last: number;
}

export async function attach(
  given: string,
  lines: Lines | undefined,
  reader: Reader,
): Promise<Attached> {
  const isFolder = statOf(given)?.isDirectory();
  const place = await judge(isFolder ? 'list_files' : 'read_file', given, reader);
  assertAllowed(place);
  if (isFolder) return attachFolder(place, reader);

  return attachContent(place, await load(place, reader), lines, reader);
}

/** Without a `path`, the content is no file that the model could read. */
export async function attachContent(
  { path, label }: { path?: string; label: string },
  { bytes, unsaved }: Pick<FileContent, 'bytes' | 'unsaved'>,
  lines: Lines | undefined,
  reader: Reader,
): Promise<Attached> {
  const image = imageOf(bytes, label);
  if (image) return image;
  const encoding = await encodingOf(bytes);
  if (!encoding) throw new ProblemError({ code: 'attach-binary', args: { label } });
  // Masked whole, since the lines may start in the middle of a secret.
  const { text } = new MaskedText(unsaved ?? toText(bytes, encoding), reader.secrets);
  const range = lines && [...new Set([lines.first, lines.last])].join('-');
  return {
    label: range ? `${label}:${range}` : label,
    path,
    text: excerpt(toLf(text), label, path !== undefined, lines),
  };
}

async function attachFolder(place: Judged, reader: Reader): Promise<Attached> {
  const { surroundings, signal } = reader;
  const program = await reader.ripgrep();
  const text = await list({ places: [place], glob: undefined, surroundings, program, signal });
  return { label: `${place.label}/`, path: place.path, text };
}

async function load({ path, label }: Judged, { files }: Reader): Promise<FileContent> {
  const content = await files.read(path).catch((error: unknown) => {
    throw new ProblemError({ code: 'attach-failed', args: { label }, detail: errorText(error) });
  });
  if (!content) throw new ProblemError({ code: 'attach-missing', args: { label } });
  return content;
}

function imageOf(bytes: Buffer, label: string): Attached | undefined {
  const start = bytes.toString('latin1', 0, 12);
  const [mimeType] = IMAGE_TYPES.find(([, mark]) => mark.test(start)) ?? [];
  if (!mimeType) return undefined;
  if (bytes.length > MAX_IMAGE_MB * 1e6) {
    throw new ProblemError({ code: 'attach-large-image', args: { label, limit: MAX_IMAGE_MB } });
  }
  return { label, image: { mimeType, base64: bytes.toString('base64') } };
}

function excerpt(text: string, label: string, isFile: boolean, lines?: Lines): string {
  if (text === '') return '[The file is empty.]';
  const total = countLines(text);
  const { first, last } = lines ?? { first: 1, last: total };
  if (!(first >= 1 && first <= Math.min(last, total))) {
    throw new ProblemError({ code: 'attach-missing', args: { label: `${label}:${first}` } });
  }
  const start = skipLines(text, 0, first - 1);
  const wanted = text.slice(start, skipLines(text, start, last - first + 1));
  const shown = headOf(Buffer.from(wanted.slice(0, ATTACHED_BYTES + 1)), ATTACHED_BYTES).toString();
  if (shown.length === text.length) return text;

  const reached = first + countLines(shown) - 1;
  const isCut = shown.length < wanted.length;
  const next = shown.endsWith('\n') ? reached + 1 : reached;
  const advice = isFile ? `: read_file with offset ${next} gives the rest` : '';
  const rest = isCut ? ` Cut for length${advice}.` : '';
  return `${shown.replace(/\n$/, '')}\n[Lines ${first}-${reached} of ${total}.${rest}]`;
}
