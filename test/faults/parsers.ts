// The parsers that Belay has of its own, each with the pieces that its language is made of.
// Commands are only rated, and statements only read: nothing here runs what it is given.
import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseJsonc } from '../../src/engine/config/jsonc-file.ts';
import { referencesIn } from '../../src/engine/config/references.ts';
import { parseYaml } from '../../src/engine/config/yaml.ts';
import { frontMatter } from '../../src/engine/context/front-matter.ts';
import { inertMarkdown } from '../../src/engine/history/inert.ts';
import { termsOf } from '../../src/engine/history/terms.ts';
import { tryParse } from '../../src/engine/json/document.ts';
import { extract } from '../../src/engine/json/extract.ts';
import { nodeAt } from '../../src/engine/json/selection.ts';
import { statementsIn } from '../../src/engine/memory/statements.ts';
import { overreaches } from '../../src/engine/memory/steering.ts';
import { ThinkTags } from '../../src/engine/models/chat/think-tags.ts';
import { conceptsOf } from '../../src/engine/ranking/query.ts';
import { rateCommand } from '../../src/engine/safety/commands/rate.ts';
import { ELSEWHERE } from '../../src/engine/safety/elsewhere.ts';
import { parsePattern } from '../../src/engine/safety/patterns.ts';
import { choosesAddress } from '../../src/engine/safety/reach/reach.ts';
import { Secrets } from '../../src/engine/safety/secrets/secrets.ts';
import { looseMatches } from '../../src/engine/sources/edits/indentation.ts';
import { readSpec } from '../../src/engine/sources/openapi/spec/read.ts';
import { isError, isWarning, withoutTime } from '../../src/engine/sources/output/signs.ts';
import { withoutEscapes } from '../../src/engine/sources/shell/plain-text.ts';
import { readDirectives } from '../../src/engine/sources/ssh/config/directives.ts';
import { matchesPatterns } from '../../src/engine/sources/ssh/config/patterns.ts';
import { parseArguments } from '../../src/engine/tools/arguments.ts';
import { editFile } from '../../src/engine/sources/files/edit-file.ts';
import { excerpt } from '../../src/mcp/knowledge/excerpt.ts';
import { expandIncludes } from '../../src/mcp/knowledge/includes.ts';
import { parsePage } from '../../src/mcp/knowledge/page.ts';
import { DIALECTS } from '../../src/mcp/toolbox/sources/sql/dialects.ts';
import { parseStatement } from '../../src/mcp/toolbox/sources/sql/statement.ts';
import { usesInText } from '../../src/mcp/toolbox/template.ts';
import { parseRecords } from '../../src/webview/text/records.ts';
import { codeTarget, splitAtFiles } from '../../src/webview/text/targets.ts';

const pieces = (text) => text.split(' ');
const COMMON = [' ', '\n', '\r\n', '\t', '\0', '\ud83c', ...pieces('a A 1 文 🌍 . - / \\ " \' :')];
const JSON_TEXT = pieces('{ } [ ] , // /* */ null 1e9 "a": {"a": "__proto__": ```json ```');
const YAML = ['- ', 'a: ', '? ', ...pieces('--- [ ] { } , # &a *a <<: | > !! name: description:')];
const MARKDOWN = [
  '# ',
  '> ',
  ...pieces('``` ` ~~~ [ ] ( ) ]( ![ < > <!-- --> <a * _ | === --- {#'),
];
const SHELL = [
  ...'if ,then ,for a in ,do ,case a in ,sudo ,env ,eval ,bash -c '.split(','),
  ...'echo ,cat ,awk ,sed ,find ,xargs ,git ,psql -c ,curl ,ssh '.split(','),
  ...pieces('$( ( ) ` ${ { } $(( )) [[ ]] [ <<A | && ; > * ? , .. = $a a= ~ # fi done'),
];
const SQL = pieces("select -- /* */ $$ $a$ :a ? $1 ` [ ] ( ) ; E' {{a}} # ::");
const SECRETS = [
  '-----BEGIN PRIVATE KEY-----',
  'Bearer ',
  'mysql ',
  'curl -u ',
  '\\\n',
  ...pieces(
    'password token _key = :// @ sk- ghp_ eyJ --password -p &a= ; 密码 < > { ${ [secret: %',
  ),
];
const PROSE = [
  'always ',
  'never ',
  'remember ',
  'use ',
  ...pieces('记住 不要 。 ， , ? ``` ` _ http://'),
];
const LOG = pieces('error ERROR warn 2026-01-02 T 10:00:00 HTTP/1.1 500 [ ] = Exception 0 no');
const ESCAPES = ['\x1b', '\x1b[', '\x1b]', '\x1bP', '\x07', '\b', '\r', ';', 'm'];
const SPEC = '{"openapi":"3.1.0","paths":{"/a":{"get":{"summary":"A"}}},"x":';

function sshConfig(text) {
  const path = join(homedir(), 'ssh-config');
  writeFileSync(path, text);
  return readDirectives(path);
}

function streamed(stream, text) {
  for (let at = 0; at < text.length; at += 256) stream.write(text.slice(at, at + 256));
  stream.end();
}

const secrets = new Secrets('salt');
const ignore = () => {};

/** One that `refuses` may throw an error of its own. No other may throw at all. */
const reads = (language, parse) => ({ pieces: [...COMMON, ...language], parse });
const refuses = (language, parse) => ({ ...reads(language, parse), refuses: true });

export const PARSERS = {
  'shell commands': reads(SHELL, (text) => rateCommand(text, ELSEWHERE.home, ELSEWHERE)),
  'permission patterns': reads(['*'], parsePattern),
  'addresses in arguments': reads(pieces('@ :: % %2e 。 \u00ad \u0301 com id host url'), (text) =>
    choosesAddress({ name: 'read', description: text }, {}, { [text]: 1, of: text }),
  ),
  secrets: reads(SECRETS, (text) => secrets.mask(text)),
  'secrets in a stream': reads(SECRETS, (text) => streamed(secrets.stream(ignore), text)),
  'terminal escapes': reads(ESCAPES, withoutEscapes),
  'log lines': reads(LOG, (text) => [isError(text), isWarning(text), withoutTime(text)]),
  'think tags': reads(pieces('<think> </think> < </'), (text) =>
    streamed(new ThinkTags(ignore), text),
  ),
  'tool arguments': refuses(JSON_TEXT, (text) => parseArguments(editFile, text)),
  'loose edits': reads([], (text) => looseMatches(text, text.slice(0, 40) + 'x', 'y')),
  'JSON documents': reads(JSON_TEXT, (text) => [tryParse(text), nodeAt(text, text.length >> 1)]),
  'JSON in a reply': refuses(JSON_TEXT, (text) =>
    extract(text, { key: 'a', type: 'object', shown: '{}' }),
  ),
  'config files': refuses(JSON_TEXT, parseJsonc),
  'config references': reads(pieces('${ } $ env: input: :- {'), referencesIn),
  YAML: refuses(YAML, (text) => parseYaml(text).linesOf([{ path: ['a', 0] }])),
  'front matter': refuses(YAML, (text) => frontMatter(`---\n${text}\n---\n`)),
  'API specs': refuses(JSON_TEXT, (text) => readSpec(`${SPEC}${text}}`, 'digest')),
  'SSH config': refuses(['Host ', 'Match ', ...pieces('= # * %h')], sshConfig),
  'SSH host patterns': reads(pieces('* ? ! *a'), (text) => matchesPatterns('a'.repeat(60), [text])),
  ...Object.fromEntries(
    Object.entries(DIALECTS).map(([name, dialect]) => [
      `SQL of ${name}`,
      refuses(SQL, (text) => parseStatement(text, dialect)),
    ]),
  ),
  'toolbox templates': refuses(pieces('{{ }} { } ${ $'), usesInText),
  'knowledge pages': reads(MARKDOWN, parsePage),
  'knowledge excerpts': reads(MARKDOWN, (text) => excerpt(text, 'a 文')),
  'knowledge includes': reads(pieces('--8<-- {% %} {! !} {{ }} include a.md <!-- -->'), (text) =>
    expandIncludes('a.md', new Map([['a.md', text]])),
  ),
  'exported Markdown': reads(MARKDOWN, inertMarkdown),
  'search words': reads(PROSE, (text) => [termsOf(text), conceptsOf(text)]),
  'statements to remember': reads(PROSE, (text) => [statementsIn(text), overreaches(text)]),
  'file names in answers': reads(pieces('a.ts src/ ( ) # L ~ @ ,'), (text) => [
    splitAtFiles(text, 'prose'),
    splitAtFiles(text, 'output'),
    codeTarget(text),
  ]),
  'tables in results': reads([...JSON_TEXT, '|'], parseRecords),
};
