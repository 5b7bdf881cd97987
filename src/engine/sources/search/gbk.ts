// Ripgrep knows an encoding only by its mark, so a Chinese word would miss files in GBK. To search
// all files again as GBK would take over twice as long, so one search also looks for the word's
// bytes in GBK, and only the files that may have them are searched again.
import { CUT_SHORT, fileOf, type Found } from './ripgrep.ts';

/** Their paths must fit a command line. */
const MAX_SEARCHED_AGAIN = 100;
/** With no escape, class or group, a match that is not ASCII holds one of its `WORDS` whole. */
const PLAIN_PATTERN = /^(?:\(\?i\))?[^\\[({?+]*$/;
const WORDS = /\P{ASCII}+(?!\*)/gu;

/** `files` are labels. Without them, all files are searched. */
export type Search = (flags: string[], files?: string[]) => Promise<Found>;

function inBothEncodings(search: Search, files?: string[]): Promise<Found[]> {
  return Promise.all([search([], files), search(['--encoding=gbk'], files)]);
}

function bytePattern(bytes: Buffer): string {
  return `--regexp=(?-u:${bytes.toString('hex').replace(/../g, '\\x$&')})`;
}

/** A file may be in more than one of the results. The first has read it rightly. */
export async function searchInGbkToo(pattern: string, search: Search): Promise<Found[]> {
  if (!PLAIN_PATTERN.test(pattern)) return inBothEncodings(search);
  const { default: iconv } = await import('iconv-lite');
  const traces = (pattern.match(WORDS) ?? []).map((word) => iconv.encode(word, 'gb18030'));
  const { records, complete } = await search(traces.map(bytePattern));

  const isDoubtful = (record: string): boolean =>
    record.includes('\ufffd') ||
    CUT_SHORT.test(record.trimEnd()) ||
    traces.some((trace) => Buffer.from(record).includes(trace));
  const doubtful = new Set(records.filter(isDoubtful).map(fileOf));
  if (doubtful.size === 0) return [{ records, complete }];
  if (!complete || doubtful.size > MAX_SEARCHED_AGAIN) return inBothEncodings(search);
  const certain = records.filter((record) => !doubtful.has(fileOf(record)));
  return [{ records: certain, complete }, ...(await inBothEncodings(search, [...doubtful]))];
}
