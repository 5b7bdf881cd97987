// What may join a secret's name to its value. The first that matches counts.
// The parts are strings: most first reads come here, and as literals each would be parsed twice.
import { onUse } from '../../regexps.ts';
import { matchAt } from './spans.ts';

const { raw } = String;

function anyLink(...sources: string[]): () => RegExp {
  return onUse(() => new RegExp(sources.join('|'), 'y'));
}

/** After these comes a value, unless it is code. */
const firmLink = anyLink(
  // `: `, `=`, `" => `, `: str = `, and `:-` in a shell default, also in Markdown's bold
  raw`(?:\\{0,3}["']\]?|\*\*)?[ \t]{0,40}` +
    raw`(?:: ?[\w&|[\] ]{1,24} = |:-(?=\w)|=>|[:?]?=(?![=~])|:(?!:))` +
    raw`(?:\*\* )?[ \t]{0,40}`,
  // A value in an env or properties file that starts like a comparison
  raw`(?<=(?:^|\s)[A-Z][A-Z\d_]{1,80}|(?:^|\n)[\w.-]{1,80})=(?=\S{8})`,
  // 密码：x, 密码是x, 密码（生产）改成 x
  raw`(?:["']|\*\*|（[^）\r\n]{1,12}）)?[ \t]{0,8}` +
    raw`(?:(?:改成|(?:修?改|设置?|重置)?[是为為])[:：]?|[：＝])` +
    raw`(?:\*\*)?[ \t\u3000]{0,8}`,
  // <add key="Password" value="x"/>, and a variable in Kubernetes
  raw`\\?["']?,?\s{1,80}(?:[^\s"']{1,200}[-:] {1,40})?` +
    raw`\\?["']?(?:android:)?[Vv]alue\\?["']? ?[:=] ?`,
  raw`(?<=\(["'][A-Z_]{1,80})["'], ?(?=["'])`, // define('DB_PASSWORD', 'x')
  raw`(?<=set\w{0,20}Password|PASSWORD)\((?=["'])`, // setPassword("x")
  raw`(?<=PASSWORD|(?:with|WITH) password) (?=')`, // PASSWORD 'x' in SQL
  raw`(?<=["']--[\w-]{1,40})\\?["'],\s{0,80}(?=\\?["'](?!-))`, // ["--password", "x"]
  // --password x, and the config of Redis and keepalived
  raw`(?<=\s--[\w-]{1,40}|requirepass|masterauth|auth_pass)[ \t]{1,8}(?!-)`,
  // The config of Docker, Apache, nginx and netrc
  raw`(?<=(?:ENV|[Ss]et[Ee]nv|_param) \w{1,80}|login \S{1,80}\s{1,20}password)[ \t]{1,8}(?!-)`,
);

/** Prose and code have these too, so the value itself must look like a secret. */
const looseLink = anyLink(
  raw` is(?: generated for \S{1,80})?:? `, // A sentence
  raw` {0,40}\| {0,40}(?!\|)`, // A table's next cell
  raw`["')\]]{0,2} (?:\|\||\?\?|or|[!=]==?) (?=["'])`, // A default or a comparison in code
  raw`["'], ?(?=["'][^\s"']{1,256}["']\))`, // A call's last argument
  raw`[ \t]{1,40}(?=\S{1,256}(?:[\r\n]|$))`, // A directive of nginx, Apache or Gradle
  raw`(?<= -\w{1,20}|[^\t-~]) {1,4}|(?<=[^\t-~])(?=\w)`, // A flag with one dash, or Chinese prose
);

/** What may stand between a link and its value. */
const valueLeadIn = anyLink(
  raw`[|>][-+]?\r?\n[ \t]{1,80}(?=\S+(?:[\r\n]|$))`, // A YAML block
  raw`(?:&\w{1,40}|!!\w{1,8}) (?=\S)`, // A YAML anchor or tag
  raw`\r?\n[ \t]{1,80}(?="[^\s"]{1,256}"(?! ?:))`, // A line break in JSON
);

export interface Link {
  text: string;
  isFirm: boolean;
  /** Where the value, or its quote, starts. */
  end: number;
}

export function linkAt(text: string, at: number): Link | undefined {
  const firm = matchAt(firmLink(), text, at)?.[0];
  const link = firm ?? matchAt(looseLink(), text, at)?.[0];
  if (link === undefined) return undefined;
  const leadIn = matchAt(valueLeadIn(), text, at + link.length)?.[0] ?? '';
  return { text: link, isFirm: firm !== undefined, end: at + link.length + leadIn.length };
}
