// A toolbox file is meant for version control, so it may name credentials but not hold them.
import { leavesOf, placeholderIn } from '../template.ts';
import { VARIABLE } from '../variables.ts';
import { Mistake, type Path } from './mistake.ts';
import type { Source } from './schema.ts';

const KEY_NAME = '(api|app|access|auth|private|subscription)[-_]?key';
const SECRET_NAME = new RegExp(`passw|pwd|secret|token$|authorization|cookie|${KEY_NAME}`, 'i');
/** In a tool's own query or body, these are more often something else. */
const SECRET_NAME_IN_SOURCE = /(^|[-_])(key|auth|authentication|pass|sig|signature|session)$/i;

/** Stands for a variable. Its default is written in the file, so that is checked like the rest. */
const HIDDEN = '\uE000';
/** Such as `Bearer ${TOKEN}`, `${USER}:${PASSWORD}` or `sid=${SID}; key=${KEY}`. */
const ONLY_VARIABLES = /^(\w+ )?(([\w.-]+=)?\uE000[:;]? ?)+$/;

function hideVariables(text: string): string {
  return text.replace(VARIABLE, (_, _name, fallback?: string) => fallback || HIDDEN);
}

function literal(path: Path): Mistake {
  const advice = 'Keep it in an environment variable, and write ${NAME} in the source';
  return new Mistake(path, `This holds a credential. ${advice}`);
}

const isSecretInSource = (name: string): boolean =>
  SECRET_NAME.test(name) || SECRET_NAME_IN_SOURCE.test(name);

function credentialsInUrl(url: string): string[] {
  // A password may hold any character, so all up to the last @ before the query is taken for it.
  const [, user, password] = /:\/\/([^:/?]*)(?::(?!\d+\/)([^]*))?@/.exec(url) ?? [];
  const isToken = /^https?:/i.test(url) && !password;
  const inQuery = [...url.matchAll(/[?&;]([^=&;]+)=([^&;]*)/g)]
    .filter(([, name = '']) => isSecretInSource(name))
    .map(([, , value]) => value);
  return [isToken ? user : password, ...inQuery].flatMap((each) => each || []);
}

export function checkSourceCredentials(source: Source): void {
  for (const { path, value } of leavesOf(source)) {
    const name = String(path.at(-1));
    const text = hideVariables(String(value));
    if (text.includes('${')) throw new Mistake(path, 'Write ${NAME} or ${NAME:-default}');
    const credentials = isSecretInSource(name) ? [text] : credentialsInUrl(text);
    if (!credentials.every((each) => ONLY_VARIABLES.test(each))) throw literal(path);
  }
}

export function checkRequestCredentials(request: object): void {
  for (const { path, value } of leavesOf(request)) {
    if (String(value).match(VARIABLE)) throw new Mistake(path, 'Variables work only in a source');
    const isText = typeof value === 'string' && value !== '' && !placeholderIn(value);
    if (isText && SECRET_NAME.test(String(path.at(-1)))) throw literal(path);
  }
}
