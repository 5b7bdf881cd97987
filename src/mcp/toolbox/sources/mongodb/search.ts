import { literally } from '../../../../engine/regexps.ts';
import { NAME } from '../../template.ts';

const SEARCH = new RegExp(`^(%?):(${NAME})(%?)$`, 'u');

export interface Search {
  name: string;
  toRegExp(text: string): RegExp;
}

/** `%:name%`, `:name%` or `%:name`, which mean what they do after LIKE. */
export function searchIn(value: unknown): Search | undefined {
  const [, before, name, after] = SEARCH.exec(typeof value === 'string' ? value : '') ?? [];
  if (!name || !(before || after)) return undefined;
  return {
    name,
    toRegExp(text) {
      const escaped = literally(text).replace(/\p{Cc}/gu, toEscape);
      return new RegExp(`${before ? '' : '^'}${escaped}${after ? '' : '$'}`, 'i');
    },
  };
}

function toEscape(control: string): string {
  return `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`;
}
