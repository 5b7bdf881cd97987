// Puts a form to the user on the terminal, a field at a time.
import {
  type Field,
  fieldsOf,
  type Form,
  type FormValue,
  type FormValues,
  mistakeIn,
} from '../engine/conversation/forms.ts';
import { visible } from '../engine/conversation/visible.ts';
import { readLine } from './terminal.ts';

const YES = /^(y|yes|true|是)$/i;
const NO = /^(n|no|false|否)$/i;

/** Undefined if the user declines. Rejects on Ctrl+D. */
export async function fillOnTerminal(
  form: Form,
  signal: AbortSignal,
): Promise<FormValues | undefined> {
  console.error(visible(`\n${form.source} asks: ${form.message}`));
  const values: [string, FormValue][] = [];
  for (const field of fieldsOf(form.schema)) {
    const value = await askFor(field, signal);
    if (value !== undefined) values.push([field.name, value]);
  }
  const line = await readLine(visible(`Send this to ${form.source}? y = yes, n = no: `), signal);
  return YES.test(line) ? Object.fromEntries(values) : undefined;
}

async function askFor(field: Field, signal: AbortSignal): Promise<FormValue | undefined> {
  const { label, description, type, options, initial } = field;
  const choices = type === 'boolean' ? 'y or n' : options?.map(({ value }) => value).join(', ');
  const hints = [description, choices, initial !== undefined && `default ${initial}`].filter(
    Boolean,
  );
  const question = visible(hints.length > 0 ? `${label} (${hints.join('; ')}): ` : `${label}: `);
  for (;;) {
    const line = await readLine(question, signal);
    const value = line === '' ? initial : toValue(line, type);
    const isUnclear = type === 'boolean' && typeof value === 'string';
    const mistake = isUnclear ? 'Give y or n.' : mistakeIn(field, value);
    if (!mistake) return value;
    console.error(mistake);
  }
}

function toValue(line: string, type: Field['type']): FormValue {
  if (type === 'boolean') return YES.test(line) || (NO.test(line) ? false : line);
  if (type === 'array') return line.split(/\s*[,，]\s*/);
  return type === 'string' ? line : Number(line);
}
