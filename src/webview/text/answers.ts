// What the user gave on one of the model's forms, read back from the call's result.
import { type Field, fieldsOf } from '../../engine/conversation/fields.ts';
import type { Form } from '../../engine/conversation/forms.ts';
import { isObject } from '../../engine/is-object.ts';
import { t } from './language.ts';
import { parseJson, toText } from './records.ts';

/** How `ask_user` words the answer to a plain question for the model. */
const PLAIN_ANSWER = /^The user answered: /;

export interface Given {
  /** Absent for the answer to a plain question. */
  label?: string;
  text: string;
}

function textOf(value: unknown, { control, options }: Field): string {
  if (control === 'json') return toText(value);
  if (control === 'tick') return value ? t('Yes') : t('No');
  const named = (item: unknown): string =>
    options.find(({ key }) => key === toText(item))?.label ?? toText(item);
  return [value].flat().map(named).join(', ');
}

export function answersIn(message: string, { schema }: Form): Given[] {
  const values = parseJson(message);
  if (!isObject(values)) return [{ text: message.replace(PLAIN_ANSWER, '') }];
  return fieldsOf(schema).flatMap((field) => {
    const value = field.path.reduce<unknown>(
      (outer, name) => (isObject(outer) && Object.hasOwn(outer, name) ? outer[name] : undefined),
      values,
    );
    return value === undefined ? [] : { label: field.label, text: textOf(value, field) };
  });
}
