// A form as an elicitation, whose fields are flat and of a few types.
import type { ElicitationPropertySchema } from '@agentclientprotocol/sdk';
import type { Reply } from '../../engine/agent/one-turn.ts';
import type { EventOf } from '../../engine/conversation/events.ts';
import { assemble, readEntry } from '../../engine/conversation/field-values.ts';
import { type Entry, type Field, fieldsOf, typeOf } from '../../engine/conversation/fields.ts';
import type { Form } from '../../engine/conversation/forms.ts';
import { describe } from '../../engine/conversation/messages.ts';
import { visible } from '../../engine/conversation/visible.ts';
import type { Editor } from './editor.ts';

const MAX_TRIES = 3;
const HINTS: Partial<Record<Field['control'], string>> = {
  lines: 'One on each line.',
  json: 'As JSON.',
};

const keyOf = ({ path }: Field): string => path.join('.');

function propertyOf(field: Field, entry: Entry): ElicitationPropertySchema {
  const { label: title, control, options, property } = field;
  const choices = options.map(({ key, label }) => ({ const: key, title: label }));
  const examples =
    control === 'text' &&
    choices.length > 0 &&
    `Such as: ${choices.map((each) => each.title).join(', ')}`;
  const description = [field.description, HINTS[control], examples].filter(Boolean).join(' ');
  const common = {
    title,
    description: description || undefined,
    default: entry === '' ? undefined : entry,
  };
  if (control === 'tick') return { ...common, type: 'boolean' };
  if (control === 'picks') return { ...common, type: 'array', items: { anyOf: choices } };
  if (control === 'pick') return { ...common, type: 'string', oneOf: choices };
  const type = typeOf(property);
  if (type !== 'number' && type !== 'integer') return { ...common, type: 'string' };
  return { ...common, type, default: entry === '' ? undefined : Number(entry) };
}

function entryFrom(value: unknown, { initial }: Field): Entry {
  if (value === undefined || value === null) return initial;
  if (Array.isArray(value)) return value.map(String);
  return typeof value === 'boolean' ? value : String(value);
}

export function questionIn({ source, message }: Form): string {
  return visible(`${source ?? 'Belay'} asks: ${message}`);
}

/** A form with mistakes is shown again, with what the user has entered. */
export async function fillForm(
  editor: Editor,
  sessionId: string,
  { call: toolCallId, proposal: form }: EventOf<'approval'> & { proposal: Form },
  settled: AbortSignal,
): Promise<Reply> {
  const fields = fieldsOf(form.schema);
  const required = fields.filter((field) => field.required).map(keyOf);
  let filled = fields.map((field) => ({ field, entry: field.initial }));
  let mistakes: string[] = [];
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const properties = Object.fromEntries(
      filled.map(({ field, entry }) => [keyOf(field), propertyOf(field, entry)]),
    );
    const message = [questionIn(form), ...mistakes].join('\n');
    const response = await editor.client.request(
      'elicitation/create',
      {
        mode: 'form',
        sessionId,
        toolCallId,
        message,
        requestedSchema: { type: 'object', properties, required },
      },
      { cancellationSignal: settled },
    );
    if (response.action !== 'accept') break;
    const given = new Map(Object.entries(response.content ?? {}));
    filled = fields.map((field) => ({ field, entry: entryFrom(given.get(keyOf(field)), field) }));
    const readings = filled.map(({ field, entry }) => ({ field, ...readEntry(field, entry) }));
    mistakes = readings.flatMap(({ field, mistake }) =>
      mistake ? `${field.label}: ${describe(mistake)}` : [],
    );
    if (mistakes.length > 0) continue;
    const values = assemble(
      fields,
      readings.map(({ value }) => value),
    );
    return { answer: { approved: true }, edited: JSON.stringify(values) };
  }
  return { answer: { approved: false } };
}
