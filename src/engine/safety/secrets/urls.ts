// Credentials inside an address. Those in its query have a name, so labels.ts finds them.
import { anyOf, inSequence, onUse } from '../../regexps.ts';
import { endOf, lastPart, matchAt, matches, type Span } from './spans.ts';
import { isPlaceholder, looksGenerated } from './values.ts';

const CLUE = /:\/\/|:\\\/\\\/|@(?:tcp)?\(/g;
const urlPassword = onUse(() =>
  inSequence(
    [
      // A user, and not a host with a port.
      /(?!\[secret:)[^\s:/"'`<>\\]{0,128}:(?!\d{1,5}[/?#,])/,
      /((?:[^\s/"'`<>\\]|\/(?!\/)){1,256}?)/,
      // People leave `@`, `#` and `?` unescaped in a password, so the last `@` ends it.
      /(?=@[^\s@/"'`,]{1,256}(?:[\s/"'`,]|$))/,
    ],
    'y',
  ),
);
const TOKEN_AS_USER = /([\w-]{20,256})(?=(?::x-oauth-basic|:)?@)/y;
const webhookToken = onUse(() => {
  const start = anyOf([
    /hooks\.slack\.com\/services\/\w+\/\w+\//,
    /discord(?:app)?\.com\/api\/webhooks\/\d+\//,
    /open\.(?:feishu\.cn|larksuite\.com)\/open-apis\/bot\/v2\/hook\//,
    /api\.telegram\.org\/bot\d+:/,
  ]);
  return inSequence([start, /([\w-]{20,})/], 'y');
});
/** Go's MySQL driver takes `user:password@tcp(host)`. */
const BEFORE_TCP = /(?<!\[secret:\w{8}\])(?<=\w:([^\s:"'`]{1,128}))(?=@tcp|@\([\w.-]{1,80}:\d)/y;

export function findInUrls(text: string, found: Span[]): void {
  for (const clue of matches(CLUE, text)) {
    const match = clue[0].startsWith('@')
      ? matchAt(BEFORE_TCP, text, clue.index)
      : afterScheme(text, endOf(clue));
    if (match?.[1] && !isPlaceholder(match[1])) found.push(lastPart(match, match[1]));
  }
}

function afterScheme(text: string, at: number): RegExpExecArray | null {
  const user = matchAt(TOKEN_AS_USER, text, at);
  if (user && looksGenerated(user[0])) return user;
  return matchAt(urlPassword(), text, at) ?? matchAt(webhookToken(), text, at);
}
