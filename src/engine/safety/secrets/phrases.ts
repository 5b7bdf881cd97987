// Secrets in forms that no name and value describe: headers, SQL and command lines.
import { anyOf, inSequence, onUse } from '../../regexps.ts';
import type { Value } from './labelled-value.ts';
import { endOf, lastPart, matchAt } from './spans.ts';
import { isPlaceholder } from './values.ts';

/** A command goes on after a backslash, and past the `&` of a URL or the `;` that ends quoted SQL. */
const IN_COMMAND = /[^\r\n|;&]|(?<=\\)\r?\n|&(?=\w+=)|;(?=["'])/;
const UP_TO_FLAG = String.raw`[\w.-]{0,12}[ \t](?:(?:${IN_COMMAND.source}){0,500}?[ \t])??`;

/** The rest of a word that began with this quote, unless the quote ends a string in code. */
function inQuotes(quote: string): RegExp {
  const opened = String.raw`(?<=[\s=](?:-\w)?${quote}[^\s${quote}]{0,81})(?![\s+.,])`;
  return new RegExp(String.raw`${opened}[^\r\n${quote}]{1,256}(?=${quote})`);
}

/** The rest of a program's name, any arguments, then `flag` and the secret. */
function afterFlag(flag: RegExp): () => RegExp {
  return onUse(() => {
    const word = anyOf([inQuotes('"'), inQuotes("'"), /[^\s"'`]{1,256}/]);
    return new RegExp(`${UP_TO_FLAG}(?:${flag.source})["']?(${word.source})`, 'y');
  });
}

const smallP = afterFlag(/-p(?!\d+:\d)/);
const capitalP = afterFlag(/-P ?(?!-)/);
const userThenP = afterFlag(/(?:-u|--username) \S{1,80} -p (?!-|\d+:\d)/);
const userColon = afterFlag(/(?:-u ?|--user[ =])["']?[^\s:]{0,80}:/);
const oracle = (): RegExp =>
  /(?: (?:-\w )?|:thin:)\w{1,40}\/"?([^\s"'`]{1,128})(?="?(?:@\S| as sys))/y;

const authorization = onUse(() =>
  inSequence(
    [
      /orization\\?["']?\]?[ \t]{0,8}[:=, ][ \t]{0,8}\[?\\?["'`]?/,
      /(?:basic|bearer|token|digest|negotiate|ntlm|apikey|bot) /,
      // With a digit or a sign, or long: a plain word is prose.
      /(?=[a-z_.-]{0,40}[\d+/=]|[\w.-]{24})([\w.~+/=:-]{6,})/,
    ],
    'iy',
  ),
);
const TAKES_PASSWORD =
  /sudo -S|(?:sudo )?chpasswd|[^\r\n|;&]{0,200}?(?:passwd --|--password-)stdin/;
const pipedPassword = onUse(() =>
  inSequence(
    [
      / (?:-n )?["']?(?:[\w-]{1,32}:)?([^\s"'`|]{1,256})/,
      new RegExp(`(?=["']? ?\\| ?(?:${TAKES_PASSWORD.source}))`),
    ],
    'y',
  ),
);

/** By the clue that each pattern follows. Each ends in the secret. */
const PHRASES: Record<string, () => RegExp> = {
  auth: authorization,
  bearer: () => / ((?=[a-z._-]{0,40}\d)[\w.~+/=-]{16,})/iy,
  cookie: () => /\\?["']?: \\?["']?(?=[\w.-]{1,80}=[^\s"'$][^\s"'])([^\r\n"'`\\]{1,4096})/y,
  sig: () => /(?<=[?&;](?:x-amz-|x-goog-)?sig)(?:nature)?=([\w%+/=-]{20,})/iy,
  identified: () =>
    / (?:with \w{1,40} )?by (?:password )?["']?((?<=')[^\r\n']{1,256}|[^\s"';]{1,256}(?="?;))/iy,
  'stats auth': () => / [^\s:]{1,80}:(\S{1,256})/y,
  echo: pipedPassword,
  mysql: smallP,
  mariadb: smallP,
  sshpass: afterFlag(/-p ?/),
  mongo: userThenP,
  login: userThenP,
  sqlcmd: capitalP,
  ipmitool: capitalP,
  mosquitto: capitalP,
  curl: userColon,
  etcdctl: userColon,
  sqlplus: oracle,
  expdp: oracle,
  impdp: oracle,
  oracle,
  'redis-cli': afterFlag(/-a /),
  lftp: afterFlag(/-u ["']?[^\s,]{1,80},/),
  zip: capitalP,
  getconnection: () => /\([^\r\n]{1,300}?, ?"([^\s"]{1,256})(?="\))/y,
  ldap: afterFlag(/-w ?/),
  smbclient: afterFlag(/-U ?[^\s%]{1,80}%/),
  rabbitmqctl: afterFlag(/(?:add_user|change_password) \S{1,80} /),
  htpasswd: afterFlag(/-\w{0,3}b\w{0,3} \S{1,200} \S{1,80} /),
};

export const PHRASE_CLUES = Object.keys(PHRASES).join('|');

export function inPhrase(text: string, clue: RegExpExecArray): Value | undefined {
  const phrase = PHRASES[clue[0].toLowerCase()];
  const match = phrase && matchAt(phrase(), text, endOf(clue));
  if (!match?.[1]) return undefined;
  return { ...lastPart(match, match[1]), isSecret: !isPlaceholder(match[1]) };
}
