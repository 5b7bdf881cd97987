// Ripgrep knows an encoding only by its mark, so a Chinese word would miss files in GBK. To search
// all files again as GBK would take over twice as long, so one search also looks for the word's
// bytes in GBK, and only the files that may have them are searched again.
import { isUtf8 } from 'node:buffer';
import { UTF8 } from '../files/encoding.ts';
import { CUT_SHORT, fileOf, type Found } from './ripgrep.ts';
import { readSaved } from './saved.ts';

/** Their paths must fit a command line. */
const MAX_SEARCHED_AGAIN = 100;
/** With no escape, class or group, a match that is not ASCII holds one of its `WORDS` whole. */
const PLAIN_PATTERN = /^(?:\(\?i\))?[^\\[({?+]*$/;
const WORDS = /\P{ASCII}+(?!\*)/gu;
/** With its punctuation, and the full-width forms. */
const CHINESE = /[\p{Script_Extensions=Han}\uff00-\uffef]/u;
/** How a pattern names all Chinese characters: by their script, or by the first of them. */
const ANY_CHINESE = /\\p\{(?:\w+=)?Han\}|\\[ux]\{?4e00/i;

/** `files` are labels. Without them, all files are searched. */
export type Search = (flags: string[], files?: string[]) => Promise<Found>;

export function seeksChinese(pattern: string): boolean {
  return CHINESE.test(pattern) || ANY_CHINESE.test(pattern);
}

function isGarbled(text: string): boolean {
  return text.includes('\ufffd');
}

/** The ASCII part of a pattern finds a file in either encoding, so the better reading counts. */
function readsBetter(asGbk: string[], asUtf8: string[] | undefined): boolean {
  if (!asUtf8) return true;
  const isRicher = asGbk.length > asUtf8.length;
  const isCleaner = asGbk.length === asUtf8.length && asUtf8.map(lineOf).some(isGarbled);
  return (isRicher || isCleaner) && !asGbk.map(lineOf).some(isGarbled);
}

function lineOf(record: string): string {
  return record.slice(record.indexOf('\0'));
}

/** Read as GBK, almost any text beyond ASCII turns into Chinese characters. */
async function mayHoldGbk(file: string, folders: string[]): Promise<boolean> {
  const saved = await readSaved(file, folders);
  if (!saved) return true;
  // A log may be in UTF-8 but for the lines of one program.
  return saved.encoding === UTF8 ? !isUtf8(saved.bytes) : saved.encoding.name.startsWith('GB');
}

async function inBothEncodings(
  search: Search,
  folders: string[],
  files?: string[],
): Promise<Found> {
  const [utf8, gbk] = await Promise.all([search([], files), search(['--encoding=gbk'], files)]);
  const byFile = Map.groupBy(utf8.records, fileOf);
  for (const [file, records] of Map.groupBy(gbk.records, fileOf)) {
    const isBetter = readsBetter(records, byFile.get(file));
    if (isBetter && (await mayHoldGbk(file, folders))) byFile.set(file, records);
  }
  return { records: [...byFile.values()].flat(), complete: utf8.complete && gbk.complete };
}

function bytePattern(bytes: Buffer): string {
  return `--regexp=(?-u:${bytes.toString('hex').replace(/../g, '\\x$&')})`;
}

export async function searchInGbkToo(
  pattern: string,
  search: Search,
  folders: string[],
): Promise<Found> {
  if (!PLAIN_PATTERN.test(pattern)) return inBothEncodings(search, folders);
  const { default: iconv } = await import('iconv-lite');
  const traces = (pattern.match(WORDS) ?? []).map((word) => iconv.encode(word, 'gb18030'));
  const { records, complete } = await search(traces.map(bytePattern));

  const isDoubtful = (record: string): boolean =>
    isGarbled(record) ||
    CUT_SHORT.test(record.trimEnd()) ||
    traces.some((trace) => Buffer.from(record).includes(trace));
  const doubtful = new Set(records.filter(isDoubtful).map(fileOf));
  if (doubtful.size === 0) return { records, complete };
  // A name that is not UTF-8 cannot be handed back to ripgrep.
  const canBeNamed = doubtful.size <= MAX_SEARCHED_AGAIN && ![...doubtful].some(isGarbled);
  if (!complete || !canBeNamed) return inBothEncodings(search, folders);
  const certain = records.filter((record) => !doubtful.has(fileOf(record)));
  const again = await inBothEncodings(search, folders, [...doubtful]);
  return { ...again, records: [...certain, ...again.records] };
}
