// The project's Markdown files, taken apart.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { marked } from 'marked';

const NOT_OURS = ['.git', '.tools', 'dist', 'node_modules', 'test-results'];

function markdownIn(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = posix.join(folder, entry.name);
    if (entry.isDirectory()) return NOT_OURS.includes(entry.name) ? [] : markdownIn(path);
    return path.endsWith('.md') ? [path] : [];
  });
}

export const ALL_PAGES = markdownIn('.');
export const MANUAL = ALL_PAGES.filter((path) => /^(README|docs\/)/.test(path));

function allTokensOf(path) {
  const tokens = [];
  marked.walkTokens(marked.lexer(readFileSync(path, 'utf8')), (token) => void tokens.push(token));
  return tokens;
}

const TOKENS = new Map(ALL_PAGES.map((path) => [path, allTokensOf(path)]));

/** Those of these types, at any depth. */
export function tokensOf(path, ...types) {
  return TOKENS.get(path).filter(({ type }) => types.includes(type));
}
