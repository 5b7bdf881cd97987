// Tells `password: swordfish` in config from `password: hashed,` in code, by what lies around it.
// Nothing depends on where the line starts, since a search or a diff puts a prefix there.
import { anyOf, onUse } from '../../regexps.ts';
import { looksGenerated } from './values.ts';

/** An unquoted value, and the text around it. */
export interface Setting {
  before: string;
  name: string;
  /** What joins the name to the value, such as ` = `. */
  link: string;
  value: string;
  after: string;
}

const CALL = /^[-+~&*!]{0,2}[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)#?[\w$]+)*(?:\?\.)?[([<{]/;
const MEMBER = /^[&*!]?[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)#?[A-Za-z_$][\w$]*)+[!?]?$/;
const IDENTIFIER = /^[&*!]?[A-Za-z_$]+[!?]?$/;
const syntax = onUse(() =>
  anyOf([
    /^[[{(<!]|^[*&]\w+$/, // A bracket, or a YAML tag or anchor
    /^\/[\^([\\]/, // A regular expression
    /^[a-z]+[.:]$/, // A sentence's last word
    /^[\w$.]+(?:\}{0,3},[\w$.]+[:=(]|\)[:;{]|\|\||&&|<<|==+[^=]|<span)/, // Minified code
  ]),
);
/** All that is taken for code after a tight `=`: the start of a call, and Node's variables. */
const PLAIN_CODE = /^[a-z_.]{4,}(?:[A-Z][a-z]+)*[([][a-z]*$|^process\.env\./;
/** A version, a date, a time or a measure such as `256bit`. */
const FIGURE = /^v?[\d.:/-]+[.:/-]|^\d+-?[a-z]{1,5}\W?$/;
/** A name of three parts, markup, a table's row, or the number of a document. */
const REFERENCE = /^[A-Za-z]+\d*(?:[-_./]\w+){2}|^[(<#]|\w\||^(?:CVE|RFC)/;
/** Digits that belong to a name in code. Any others speak for a password. */
const NUMBERED_WORD =
  /x509|base64|sha\d+|md5|utf8|oauth2|int\d+|(?<=_)V\d|^[a-z]\d{1,4}$|^exports\d/gi;
const keyword = onUse(() =>
  anyOf(
    [
      /^(?:bytes|number|bool|boolean|unknown|never|void|object|text|varchar|char|buffer)$/,
      /^[a-z]+(?:Str|String|Type|Ref|Array)$/,
      /^(?:await|async|function|typeof|this|self|value|input|lambda)$/,
      // As in `passwd: files` of nsswitch.conf, and in a changelog.
      /^(?:files|compat|added|removed)$/,
    ],
    'i',
  ),
);
const SECRET_WORD = /pass|pwd|secret|token|key|auth|credential/i;
/** Code has no such sign straight after a letter. */
const ODD_SIGN = /[A-Za-z\d](?:[@#^]|![A-Za-z\d])/;
const LONGEST_PASSWORD = 128;
const LINE_END = /^(?:[ \t]*(?:[\r\n]|$)|[ \t]+[#;]|\\n|["'])/;

export const isEnvName = (name: string): boolean => /^-?[A-Z][A-Z\d_]+$/.test(name);

/** Such as `DB_PASSWORD`, `newPassword` or `auth.reset-password`: it says where a secret is. */
export function namesASecret(value: string): boolean {
  const isCompound = /^[#.]?[A-Za-z_.:-]+$/.test(value) && /[_.:-]|[a-z][A-Z]/.test(value);
  return isCompound && SECRET_WORD.test(value);
}

/** Where little else speaks for it: a PIN, or letters with digits that make no name or measure. */
export function looksLikePassword(value: string): boolean {
  if (!/^[!-~]{6,}$/.test(value) || FIGURE.test(value)) return false;
  const plain = value.replace(NUMBERED_WORD, 'n');
  if (REFERENCE.test(plain)) return false;
  return /\d/.test(plain) || looksGenerated(plain);
}

export function isSentence(value: string): boolean {
  return !/^[a-z\d][ -~]*$/.test(value) || SECRET_WORD.test(value);
}

export function isCode(setting: Setting): boolean {
  const { before, name, link } = setting;
  const value = setting.value.replace(NUMBERED_WORD, 'n');
  const isMacro = /define\s$/.test(before);
  const isBase64Padding = link === '= ' && (name.length < 4 || value.endsWith('='));
  if (isMacro || isBase64Padding) return true;
  if (isTight(setting)) return PLAIN_CODE.test(value);
  if (/^(?:this|self|exports)\./.test(name)) return true;
  if (/\b(?:const|let|var|val) $/.test(before)) return true;
  if (value.endsWith('(')) return CALL.test(value);
  const hasSyntax = MEMBER.test(value) || CALL.test(value) || syntax().test(value);
  if (hasSyntax) return !isScrambled(setting, value);
  return IDENTIFIER.test(value) && !looksGenerated(value) && isVariable({ ...setting, value });
}

/** In an env file, a flag, a query or a connection string, all that follows `=` is the value. */
function isTight({ before, name, link }: Setting): boolean {
  if (before.endsWith('${')) return true;
  return link === '=' && (isEnvName(name) || name.startsWith('-') || /[;?&]$/.test(before));
}

/** A random password may hold a dot or a bracket too. */
function isScrambled({ after }: Setting, value: string): boolean {
  if (!LINE_END.test(after) || value.length > LONGEST_PASSWORD) return false;
  if (ODD_SIGN.test(value)) return true;
  return looksGenerated(value) && !/^[a-z_]{3,}[.([]/.test(value) && !SECRET_WORD.test(value);
}

/** For one word of letters. */
function isVariable({ before, link, value, after }: Setting): boolean {
  if (value.length < 4 || keyword().test(value) || namesASecret(value)) return true;
  if (link === '=') return /^[)}]|^,(?!\w+=)|^;(?![\w ]+=|["'])/.test(after);
  if (link.trim() === '') return !LINE_END.test(after) && !after.startsWith(' -');
  // Python indents its assignments, and INI files do not.
  return !LINE_END.test(after) || (link.includes('=') && /(?: {2}|\t)$/.test(before));
}
