// Takes the one JSON value out of whatever a model has written around it.
import { MASK_LENGTH, MASKS } from '../safety/secrets/masks.ts';
import { canonical, isSame, JsonError, tryParse, type Value } from './document.ts';
import { STRING_OR_COMMENT } from './layout.ts';

/** One that is never closed takes the rest, or each later opening would search it again. */
const FENCE = /(?<![`~])(`{3,9}|~{3,9})(\w*)[ \t]*\r?\n([^]*?)(?:(\1)[ \t]*$|(?![^]))/gm;
/** Not the index of a path, such as `servers[2]`. */
const OPENING = /\{|(?<![\w\]$])\[(?!secret:)/g;
const TOKEN = new RegExp(`${STRING_OR_COMMENT.source}|[[\\]{}]`, 'gs');
/** One that has a line or a code span to itself, or ends a line after a colon. */
const SCALAR =
  /(?:^|[:：`])[ \t]*("(?:[^"\\\n]|\\.)*"|-?\d[\d.eE+-]*?|true|false|null)[.。]?[ \t]*(?:`|$)/gm;
/** Brackets in prose, as of a link, do not begin like this. */
const JSON_LIKE = /^(\{\s*(["'/]|\w+\s*:)|\[\s*["'[{\d/-])/;

/** What is wrong with a reply, in words for the model and the user alike. */
export class Mistake extends Error {}

interface Wanted {
  key: string | number;
  type: Value['type'];
  /** The node as the model saw it. */
  shown: string;
}

interface Candidate {
  text: string;
  value: Value | JsonError;
}

/** A masked number has no quotes, so each mask is read as a number of its own. */
function parseMasked(text: string): Value | JsonError {
  const asNumber = (mask: string): string =>
    `1${String(Number.parseInt(mask.slice(-9), 16)).padStart(MASK_LENGTH - 1, '0')}`;
  return tryParse(text, text.replace(MASKS, asNumber));
}

/** Also takes it as it would stand in the file, with its key and a comma. */
function candidateOf(written: string, { key }: Wanted): Candidate {
  const text = written.trim().replace(/,$/, '');
  const value = parseMasked(text);
  const member = value instanceof JsonError && parseMasked(`{${text}\n}`);
  const [only, other] = member && !(member instanceof JsonError) ? member.children : [];
  return { text, value: only?.key === key && !other ? only : value };
}

/** Outermost ones only, so that a part of a broken value is never taken for the whole. */
function* bracketed(text: string): Generator<string> {
  const [openings, tokens] = [new RegExp(OPENING), new RegExp(TOKEN)];
  // No comment opens after the last one has closed, and each try would search to the end.
  const closed = text.lastIndexOf('*/') + 1;
  const scanned = text.slice(0, closed) + text.slice(closed).replaceAll('/*', '/ ');
  for (let open = openings.exec(text); open; open = openings.exec(text)) {
    tokens.lastIndex = open.index;
    let depth = 0;
    do {
      const token = tokens.exec(scanned)?.[0];
      if (token === undefined) break;
      if (token === '{' || token === '[') depth++;
      if (token === '}' || token === ']') depth--;
    } while (depth > 0);
    openings.lastIndex = depth > 0 ? text.length : tokens.lastIndex;
    yield text.slice(open.index, openings.lastIndex);
  }
}

function inProse(text: string, wanted: Wanted): Candidate[] {
  const containers = [...bracketed(text)]
    .map((each) => candidateOf(each, wanted))
    .filter(({ text, value }) => !(value instanceof JsonError) || JSON_LIKE.test(text));
  if (containers.length > 0 || wanted.type === 'object' || wanted.type === 'array') {
    return containers;
  }
  return [...text.matchAll(SCALAR)].map(([, scalar = '']) => candidateOf(scalar, wanted));
}

/**
 * Some servers leave out the opening tag. Then a closing one counts only where no string can hold
 * it.
 */
function withoutThoughts(reply: string): string {
  const closing = /^\s*<think/.test(reply)
    ? /<\/think(?:ing)?>/
    : /^<\/think(?:ing)?>|<\/think(?:ing)?>$/m;
  const tag = closing.exec(reply);
  return tag ? reply.slice(tag.index + tag[0].length) : reply;
}

function candidatesIn(reply: string, wanted: Wanted): Candidate[] {
  const whole = candidateOf(reply, wanted);
  if (!(whole.value instanceof JsonError)) return [whole];
  const fenced = [...reply.matchAll(FENCE)]
    .filter(([, , , , closing]) => closing)
    .filter(([, , language = '']) => /^(json\w*|js|javascript|te?xt|)$/i.test(language))
    .map(([, , , body = '']) => candidateOf(body, wanted))
    .filter(({ text, value }) => !(value instanceof JsonError) || /^["'[{/]/.test(text));
  return fenced.length > 0 ? fenced : inProse(reply, wanted);
}

/** Those that pass, or all if none does. */
function preferring(values: Value[], test: (value: Value) => boolean): Value[] {
  return values.some(test) ? values.filter(test) : values;
}

/** The text of the value, still masked. Throws a `Mistake` rather than guess. */
export function extract(reply: string, wanted: Wanted): string {
  const candidates = candidatesIn(withoutThoughts(reply), wanted);
  const old = parseMasked(wanted.shown);
  let values = candidates.flatMap(({ value }) => (value instanceof JsonError ? [] : value));
  values = preferring(values, (value) => old instanceof JsonError || !isSame(value, old));
  values = preferring(values, (value) => value.type === wanted.type);
  const last = values.at(-1);

  // Beside a broken value, a smaller or unchanged one is only a quote from the explanation.
  const isQuote = !last || (!(old instanceof JsonError) && isSame(last, old));
  for (const { text, value } of candidates) {
    if (!(value instanceof JsonError) || (!isQuote && text.length < last.text.length)) continue;
    throw new Mistake(`The JSON is not valid at line ${value.line}: ${value.message}.`);
  }
  if (!last) throw new Mistake('The reply holds no JSON.');
  if (new Set(values.map(canonical)).size > 1) {
    throw new Mistake('The reply holds several JSON values, and only one is wanted.');
  }
  return last.text;
}
