// From the model's reply to the new text of the file, or to what is wrong with the reply.
import { errorText, ProblemError } from '../conversation/messages.ts';
import { toBytes } from '../sources/files/encoding.ts';
import { toLf } from '../sources/files/lines.ts';
import { JsonError, spliced, tryParse, type Value } from './document.ts';
import { extract, Mistake } from './extract.ts';
import { commentsOfJson } from './layout.ts';
import { reprint } from './reprint.ts';
import { newErrors } from './schema/check.ts';
import type { Schemas } from './schema/load.ts';
import { shownText, type Subject } from './subject.ts';
import { unwrap } from './unwrap.ts';

const SHOWN_ERRORS = 10;
/** Such as `// ... the rest as before`, where the rest would be deleted. */
const ELISIONS = [
  /^\W*(\.\.\.|…)/,
  /\b(rest|other|remaining|existing)\b.*\b(unchanged|same|as before|omitted)\b/i,
  /(其余|其他).*(不变|省略)/,
];

/** These throw advice that is meant for a model. */
function asMistake<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new Mistake(errorText(error).replace(/Nothing was written\. /, ''));
  }
}

function parsed(json: string): Value {
  const value = tryParse(json);
  if (value instanceof JsonError) throw new Mistake(`The JSON is not valid: ${value.message}.`);
  return value;
}

/** In its place in the file, so that a secret is known by its key there. */
function restored(json: string, { masked, shown, text, node }: Subject): string {
  const version = masked.text.slice(0, shown.start) + json + masked.text.slice(shown.end);
  const real = asMistake(() => masked.restore(version));
  return real.slice(node.start, real.length - (text.length - node.end));
}

/** The comments that the model has added, unless they could break a file that is plain JSON. */
function commentsToTake(next: Value, { text, node, place }: Subject): Set<string> {
  const old = new Set(commentsOfJson(toLf(node.text)));
  const added = commentsOfJson(next.text).filter((comment) => !old.has(toLf(comment)));
  if (added.some((comment) => ELISIONS.some((elision) => elision.test(comment)))) {
    throw new Mistake('The JSON has a comment in place of some of its parts.');
  }
  const allowsComments = /\.jsonc$/i.test(place.path) || commentsOfJson(text).length > 0;
  return new Set(allowsComments ? added : []);
}

/** A fault in using the schema is not the model's, and no repair would help. */
export function usingSchema<Result>({ place }: Subject, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    const args = { file: place.label };
    throw new ProblemError({ code: 'json-unchecked', args, detail: errorText(error) });
  }
}

function assertValid(after: Value, subject: Subject, schemas: Schemas): void {
  const errors = usingSchema(subject, () => newErrors(subject.root, after, subject.path, schemas));
  if (errors.length === 0) return;
  const lines = errors.slice(0, SHOWN_ERRORS).map((error) => `- ${error}`);
  if (errors.length > SHOWN_ERRORS) lines.push(`And ${errors.length - SHOWN_ERRORS} more.`);
  throw new Mistake(`The JSON does not fit the schema:\n${lines.join('\n')}`);
}

/** The whole file with the replacement in place. Throws a `Mistake`, which may hold real values. */
export function replaced(reply: string, subject: Subject, schemas: Schemas): string {
  const { text, root, path, node, encoding } = subject;
  const json = extract(reply, { key: node.key, type: node.type, shown: shownText(subject) });
  const next = unwrap(parsed(restored(json, subject)), root, path, node);
  const comments = commentsToTake(next, subject);
  const replacement = reprint(subject, next, (comment) => comments.has(comment));
  asMistake(() => toBytes(replacement, encoding));
  const after = spliced(text, node, replacement);
  assertValid(parsed(after), subject, schemas);
  return after;
}
