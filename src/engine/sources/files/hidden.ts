// What .belayignore files hide. Each speaks for its folder and all below.
import { isUtf8 } from 'node:buffer';
import ignore, { type Ignore } from 'ignore';
import { readUpTo } from '../../read-up-to.ts';
import { statOf } from './disk-view.ts';

export const IGNORE_FILE = '.belayignore';
const MAX_BYTES = 2 ** 20;
const EVERYTHING = '*';

interface Rules {
  folder: string;
  matcher: Ignore;
}

/**
 * Tests absolute paths with forward slashes, where a folder's ends in a slash. It reads each
 * .belayignore once, so make a new test for each call.
 */
export function hiddenTest(): (path: string) => boolean {
  const known = new Map<string, Rules[]>([['', []]]);

  function rulesFor(folder: string): Rules[] {
    let rules = known.get(folder);
    if (rules) return rules;
    rules = rulesFor(parentOf(folder));
    const text = readRules(folder + IGNORE_FILE);
    if (text) rules = [...rules, { folder, matcher: matcherOf(text) }];
    known.set(folder, rules);
    return rules;
  }

  return (path) =>
    rulesFor(parentOf(path)).some(({ folder, matcher }) =>
      matcher.ignores(path.slice(folder.length).normalize()),
    );
}

/** With its closing slash. Empty for the root. */
function parentOf(path: string): string {
  return path.length > 1 ? path.slice(0, path.lastIndexOf('/', path.length - 2) + 1) : '';
}

function matcherOf(text: string): Ignore {
  const lines = text.normalize().split(/[\r\n]+/);
  return ignore({ ignoreCase: true, allowRelativePaths: true }).add(lines);
}

/** A list that cannot be read may name any file. */
function readRules(path: string): string | undefined {
  const stats = statOf(path);
  if (!stats?.isFile()) return undefined;
  try {
    const bytes = readUpTo(path, stats, MAX_BYTES);
    return bytes ? new TextDecoder(encodingName(bytes)).decode(bytes) : EVERYTHING;
  } catch {
    return EVERYTHING;
  }
}

/** PowerShell's `>` writes UTF-16, and the `>` of a Chinese cmd.exe writes GBK. */
function encodingName(bytes: Buffer): string {
  if (bytes[0] === 0xff) return 'utf-16le';
  if (bytes[0] === 0xfe) return 'utf-16be';
  return isUtf8(bytes) ? 'utf-8' : 'gbk';
}
