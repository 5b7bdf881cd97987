// Tells a secret from what else stands in its place: a variable, a placeholder, a path, a word.

const NOT_SECRET = [
  // Variables
  /^(?:\$[A-Za-z_]+|\$[A-Z_][A-Z_\d]*|\$\d|%\w+%|@\w+@|__\w+__|(?:%[-\d.]*[a-z]:?){1,2})$/,
  // Expressions and templates
  /^\$[{(]|^\$(?:env:|\w+::|[a-z_]+(?:->|\[|\.[a-z]))|^\{[\w.[\]'"]*\}?$/,
  /[$#%]\{[\w.]+(?:[}:(]|$)|\{\{(?:[ .]|\w+\}|$)|[$%]\([a-z/.]{2,}[ )]/,
  // Versions and constants
  /^[~^>=]{0,2}\d+\.\d+\.[\dx]+(?:-[\w.]+)?$|^0x[\dA-F]{1,8}$|^urn:/,
  // Blanks, and what is masked already
  /^(?:<|&lt;|&#x3C;).*>$|^\[.*\]$|\[secret:|\.\.\.|…|\*\*\*|xxxx|^x+$/i,
  /^(?:your|insert|replace|enter)[-_ ]|[-_ ]here$|^change[-_]?me$|placeholder|redacted/i,
  // Paths and addresses
  /^(?:~|\.\.?)\/|^\/(?:[a-z_.][\w.-]*\/[\w./\x80-\uffff-]*$|[a-z]+$)|^[A-Z]:\\|^\w+:\/\//,
  /^\/(?:Users|Volumes|Library|Applications)\//,
  // Words
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|empty|required|optional)$/i,
  /^(?:password|passwd|pass|pwd|secret|token|string|\W*)$/i,
];

/** People put a digit or two at the end of a word, and machines put them anywhere. */
const SCATTERED_DIGITS = /\d[a-z]+\d|\d{3}[a-z]|[a-z][-_]?\d{3}|^\d{12}/i;

export function isPlaceholder(value: string): boolean {
  return value.length < 3 || NOT_SECRET.some((pattern) => pattern.test(value));
}

function share(value: string, characters: RegExp): number {
  return 1 - value.replace(characters, '').length / value.length;
}

/** Random base64 is about two fifths capitals and two fifths small letters. Names are not. */
export function hasRandomCase(value: string): boolean {
  return share(value, /[A-Z]/g) > 0.2 && share(value, /[a-z]/g) > 0.15 && /[g-z]/i.test(value);
}

/** Made by a machine, not of words. */
export function looksGenerated(value: string): boolean {
  if (value.length < 8 || /[^!-~]/.test(value)) return false;
  if (SCATTERED_DIGITS.test(value)) return true;
  return value.length >= 16 && hasRandomCase(value) && share(value, /[A-Z]?[a-z]{3,}/g) < 0.6;
}
