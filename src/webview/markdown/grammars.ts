// highlight.js and each grammar are chunks of their own, loaded when code first needs them.
import type { LanguageFn } from 'highlight.js';

/** Returns HTML in which the code is escaped. */
export type Highlighter = (code: string) => string;

type Grammar = [names: string, load: () => Promise<{ default: LanguageFn }>];

const GRAMMARS: Grammar[] = [
  ['bash sh zsh shell console', () => import('highlight.js/lib/languages/bash')],
  ['c h', () => import('highlight.js/lib/languages/c')],
  ['cpp c++ cc hpp', () => import('highlight.js/lib/languages/cpp')],
  ['csharp cs c#', () => import('highlight.js/lib/languages/csharp')],
  ['css', () => import('highlight.js/lib/languages/css')],
  ['dart', () => import('highlight.js/lib/languages/dart')],
  ['diff patch', () => import('highlight.js/lib/languages/diff')],
  ['dockerfile docker', () => import('highlight.js/lib/languages/dockerfile')],
  ['go golang', () => import('highlight.js/lib/languages/go')],
  ['graphql gql', () => import('highlight.js/lib/languages/graphql')],
  ['ini toml properties env', () => import('highlight.js/lib/languages/ini')],
  ['java', () => import('highlight.js/lib/languages/java')],
  ['javascript js jsx mjs cjs', () => import('highlight.js/lib/languages/javascript')],
  ['json jsonc json5 jsonl', () => import('highlight.js/lib/languages/json')],
  ['kotlin kt', () => import('highlight.js/lib/languages/kotlin')],
  ['lua', () => import('highlight.js/lib/languages/lua')],
  ['makefile make', () => import('highlight.js/lib/languages/makefile')],
  ['markdown md', () => import('highlight.js/lib/languages/markdown')],
  ['nginx', () => import('highlight.js/lib/languages/nginx')],
  ['php', () => import('highlight.js/lib/languages/php')],
  ['powershell ps1 pwsh', () => import('highlight.js/lib/languages/powershell')],
  ['protobuf proto', () => import('highlight.js/lib/languages/protobuf')],
  ['python py', () => import('highlight.js/lib/languages/python')],
  ['ruby rb', () => import('highlight.js/lib/languages/ruby')],
  ['rust rs', () => import('highlight.js/lib/languages/rust')],
  ['scala', () => import('highlight.js/lib/languages/scala')],
  ['scss less', () => import('highlight.js/lib/languages/scss')],
  ['sql mysql postgresql', () => import('highlight.js/lib/languages/sql')],
  ['swift', () => import('highlight.js/lib/languages/swift')],
  ['typescript ts tsx mts', () => import('highlight.js/lib/languages/typescript')],
  ['xml html svg vue svelte', () => import('highlight.js/lib/languages/xml')],
  ['yaml yml', () => import('highlight.js/lib/languages/yaml')],
];

const loaded = new Map<string, Highlighter>();

export function loadedHighlighter(language: string): Highlighter | undefined {
  return loaded.get(language);
}

export async function loadHighlighter(language: string): Promise<Highlighter | undefined> {
  const load = GRAMMARS.find(([names]) => names.split(' ').includes(language))?.[1];
  if (!load) return undefined;
  const [{ default: hljs }, grammar] = await Promise.all([import('highlight.js/lib/core'), load()]);
  if (!loaded.has(language)) {
    hljs.registerLanguage(language, grammar.default);
    loaded.set(language, (code) => hljs.highlight(code, { language }).value);
  }
  return loaded.get(language);
}
