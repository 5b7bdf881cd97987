import { isUtf8 } from 'node:buffer';

export interface Encoding {
  name: string;
  /** The byte order mark, or no bytes. */
  mark: Buffer;
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
}

export const UTF8: Encoding = {
  name: 'UTF-8',
  mark: Buffer.alloc(0),
  decode: (bytes) => bytes.toString(),
  encode: (text) => Buffer.from(text),
};

const MARKS = Object.entries({
  'UTF-8': 'efbbbf',
  'UTF-32LE': 'fffe0000',
  'UTF-32BE': '0000feff',
  'UTF-16LE': 'fffe',
  'UTF-16BE': 'feff',
}).map(([name, hex]) => ({ name, mark: Buffer.from(hex, 'hex') }));

/** Undefined for a binary file, which like git we know by a NUL near its start. */
export async function encodingOf(bytes: Buffer): Promise<Encoding | undefined> {
  const marked = MARKS.find(({ mark }) => mark.equals(bytes.subarray(0, mark.length)));
  if (marked) return { ...(await named(marked.name)), mark: marked.mark };
  if (bytes.subarray(0, 8000).includes(0)) return undefined;
  if (isUtf8(bytes)) return UTF8;
  const name = await guess(bytes);
  if (name !== 'GB18030') return named(name);
  // Programs that expect GBK cannot read what only its superset holds.
  const gbk = await named('GBK');
  return roundTrips(bytes, gbk) ? gbk : named(name);
}

/** A wrong guess shows odd characters, but still changes no byte outside an edit. */
async function guess(bytes: Buffer): Promise<string> {
  const sample = wordsBeyondAscii(bytes);
  if (isCommonChinese(sample)) return 'GB18030';
  if (isMostlyUtf8(sample)) return UTF8.name;

  // Once it is bundled, a CommonJS package has only its default export.
  const { default: chardet } = await import('chardet');
  // Chardet has no opinion on fewer than ten characters, hence the repeats.
  const matches = chardet.analyse(Buffer.from(sample.repeat(8), 'latin1'));
  const [best] = matches;
  if (best && best.confidence >= 75) return best.name;
  // A few words fit all East Asian encodings alike, and Chinese is the likeliest here.
  const mayBeChinese = matches.some(({ name }) => name === 'GB18030');
  if (mayBeChinese && /[\x80-\xff]{3}/.test(sample)) return 'GB18030';
  return best && best.confidence >= 40 ? best.name : 'windows-1252';
}

/** As a log is, when a character in it was cut. */
function isMostlyUtf8(sample: string): boolean {
  const text = Buffer.from(sample, 'latin1').toString();
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  return count(/[\x80-\ufffc]/g) >= count(/\ufffd/g);
}

/** Chardet takes one in seven short Chinese texts for something else, so this comes first. */
function isCommonChinese(sample: string): boolean {
  const characters = sample.match(/[\x80-\xff].?/gs) ?? [];
  const isCommon = (bytes: string): boolean => /[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]/.test(bytes);
  // Korean has the same bytes, but none past this.
  const mayBeKorean = new Set(characters).size >= 8 && characters.every((bytes) => bytes < '\xc9');
  return characters.every(isCommon) && !mayBeKorean;
}

/** In source code, the ASCII would outvote the few words that tell encodings apart. */
function wordsBeyondAscii(bytes: Buffer): string {
  const text = bytes.toString('latin1');
  const start = Math.max(0, text.search(/[\x80-\xff]/) - 20);
  const words = text.slice(start, start + 100_000).match(/[a-z]{0,20}[\x80-\xff][0-\xff]*/gi);
  return `${words?.join(' ')} `.slice(0, 10_000);
}

async function named(name: string): Promise<Encoding> {
  if (name === UTF8.name) return UTF8;
  const { default: iconv } = await import('iconv-lite');
  if (!iconv.encodingExists(name)) return UTF8;
  return {
    name,
    mark: UTF8.mark,
    decode: (bytes) => iconv.decode(bytes, name, { stripBOM: false }),
    encode: (text) => iconv.encode(text, name, { addBOM: false }),
  };
}

export function toText(bytes: Buffer, encoding: Encoding): string {
  return encoding.decode(bytes.subarray(encoding.mark.length));
}

/** When this holds, encoding an edited text changes no byte outside the edit. */
export function roundTrips(bytes: Buffer, encoding: Encoding): boolean {
  const body = bytes.subarray(encoding.mark.length);
  if (encoding.name === UTF8.name) return isUtf8(body);
  return encoding.encode(encoding.decode(body)).equals(body);
}

/** Throws rather than write a `?` for a character that the encoding lacks. */
export function toBytes(text: string, encoding: Encoding): Buffer {
  const body = encoding.encode(text);
  if (encoding.decode(body) === text) return Buffer.concat([encoding.mark, body]);
  const lost = [...new Set(text)].filter((one) => encoding.decode(encoding.encode(one)) !== one);
  const examples = JSON.stringify(lost.slice(0, 10).join(''));
  throw new Error(
    `The file is in ${encoding.name}, which cannot hold ${examples}. ` +
      'Nothing was written. Use other characters or escapes.',
  );
}
