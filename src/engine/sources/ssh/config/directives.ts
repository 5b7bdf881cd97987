// Reads ssh_config files. The `ssh-config` package would alter the text of a ProxyCommand, and
// knows no Include.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, parse, resolve, sep } from 'node:path';
import picomatch from 'picomatch';
import { anyOf } from '../../../regexps.ts';

const MAX_BYTES = 20_000_000;
/** OpenSSH's own limit. */
const MAX_DEPTH = 16;

const LINE = /^([^\s=#]+)\s*=?\s*(.*)$/s;
/** An escaped character, or text in double or single quotes. */
const QUOTING = anyOf([/\\(["'\\ ])/, /"((?:\\.|[^"\\])*)"/, /'((?:\\.|[^'\\])*)'/], 'gs');
/** A comment, a word, or a quote that is not closed. */
const WORD = new RegExp(`#.*|(?:${QUOTING.source}|[^\\s"'])+|["']`, 'gs');

export interface Directive {
  /** In lower case. */
  keyword: string;
  words: string[];
  /** All after the keyword, as it was written. */
  text: string;
  /** What an Include brings in, file by file. */
  included?: Directive[][];
}

export function sshConfigPath(): string {
  return join(homedir(), '.ssh', 'config');
}

export function systemFolder(): string {
  const { ProgramData = 'C:\\ProgramData' } = process.env;
  return process.platform === 'win32' ? join(ProgramData, 'ssh') : '/etc/ssh';
}

export function expandHome(path: string): string {
  return /^~($|[\\/])/.test(path) ? join(homedir(), path.slice(1)) : path;
}

/** Empty if there is no such file. */
export function readSshFile(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return '';
  if (stats.size > MAX_BYTES) throw new Error(`${path} is larger than 20 MB.`);
  const text = new TextDecoder().decode(readFileSync(path));
  if (text.includes('\0')) throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
  return text;
}

export function readDirectives(path: string, base = dirname(path), depth = 0): Directive[] {
  if (depth > MAX_DEPTH) throw new Error(`${path} includes itself. Correct its Include line.`);
  return readSshFile(path)
    .split(/\r\n?|\n/)
    .flatMap((line, index) => {
      const [, name, text = ''] = LINE.exec(line.trim()) ?? [];
      if (!name) return [];
      const keyword = name.toLowerCase();
      const words = splitWords(text, `Line ${index + 1} of ${path}`);
      if (keyword !== 'include') return { keyword, words, text };
      const files = words.flatMap((pattern) => glob(resolve(base, expandHome(pattern))));
      const included = files.map((file) => readDirectives(file, base, depth + 1));
      return { keyword, words, text, included };
    });
}

function splitWords(text: string, place: string): string[] {
  const words = (text.match(WORD) ?? []).filter((word) => !word.startsWith('#'));
  if (words.some((word) => word === '"' || word === "'")) {
    throw new Error(`${place} has a quote that is not closed.`);
  }
  return words.map((word) =>
    word.replace(
      QUOTING,
      (_, escaped?: string, double?: string, single = '') =>
        escaped ?? (double ?? single).replace(/\\(["'\\])/g, '$1'),
    ),
  );
}

/** Node's own glob is experimental in the oldest Node that Belay supports. */
function glob(pattern: string): string[] {
  const { root } = parse(pattern);
  let paths = [root];
  for (const part of pattern.slice(root.length).split(sep)) {
    paths = paths.flatMap((folder) => namesLike(part, folder).map((name) => join(folder, name)));
  }
  return paths;
}

function namesLike(part: string, folder: string): string[] {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) return [];
  if (!/[*?[]/.test(part)) return [part];
  const matches = picomatch(part, { nobrace: true, noextglob: true, nonegate: true });
  return readdirSync(folder)
    .filter((name) => matches(name))
    .sort();
}
