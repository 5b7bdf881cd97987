// A hit is one line, and some secrets are known only by the lines around them.
import { anyOf } from '../../regexps.ts';
import type { ToolContext } from '../../tools/tool.ts';
import { toText } from '../files/encoding.ts';
import { clip } from '../files/lines.ts';
import { CUT_SHORT } from './ripgrep.ts';
import { readSaved } from './saved.ts';

/** Enough to reach a private key's first line. */
const LINES_BEFORE = 60;
const LINES_AFTER = 2;
const LONGEST_LINE = 2000;
const LONE_WORD = /^\s*(?:- |# )?\S+(?: \+)?$/;
const VALUE_OF_NAME_ABOVE = /^\s*(?:["']?value["']? ?[:=]|<(?:value|string)>)/;
const BASE64 = /[a-z\d+/]{40}/;
/** Lines that may be a secret without showing it. */
const DOUBTFUL = anyOf([LONE_WORD, VALUE_OF_NAME_ABOVE, BASE64, CUT_SHORT], 'i');

/** Takes and gives records of the form `label`, NUL, `number:text`. */
export async function maskHits(records: string[], context: ToolContext): Promise<string[]> {
  const masked: string[] = [];
  let file: { label: string; lines: string[] } | undefined;
  for (const record of records) {
    const [, label = '', number = '', text = ''] = /^(.*?)\0(\d+):(.*)$/s.exec(record) ?? [];
    if (!DOUBTFUL.test(text.trimEnd())) {
      masked.push(record);
      continue;
    }
    if (file?.label !== label) file = { label, lines: await linesOf(label, context) };
    const line = maskedLine(file.lines, Number(number) - 1, context);
    masked.push(line === undefined ? record : `${label}\0${number}:${clip(line)}`);
  }
  return masked;
}

async function linesOf(label: string, { folders }: ToolContext): Promise<string[]> {
  const saved = await readSaved(label, folders);
  return saved ? toText(saved.bytes, saved.encoding).split('\n') : [];
}

/** Undefined when the line holds no secret, or could not be read again. */
function maskedLine(lines: string[], index: number, { secrets }: ToolContext): string | undefined {
  if (index >= lines.length) return undefined;
  const first = Math.max(0, index - LINES_BEFORE);
  const around = lines
    .slice(first, index + 1 + LINES_AFTER)
    .map((line) => line.slice(0, LONGEST_LINE));
  const masked = secrets.mask(around.join('\n')).split('\n')[index - first];
  return masked === around[index - first] ? undefined : masked;
}
