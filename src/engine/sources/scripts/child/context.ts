// The second argument of `run`. Users see its type in ../declarations.ts.
import { format } from 'node:util';
import type { FormValues } from '../../../conversation/forms.ts';
import { isObject } from '../../../is-object.ts';
import type { Place } from '../protocol.ts';
import { report } from './report.ts';

const MAX_LOG_LINES = 1000;
const MAX_LOG_CHARACTERS = 4000;
const MAX_FORMS = 100;
const MAX_FORM_CHARACTERS = 100_000;

const openForms = new Map<number, (values?: FormValues) => void>();
let lastForm = 0;

export function fillForm(id: number, values?: FormValues): void {
  openForms.get(id)?.(values);
  openForms.delete(id);
}

function logOf(): object {
  let lines = 0;
  function writer(level: 'info' | 'warn' | 'error') {
    return (...values: unknown[]): void => {
      if (++lines > MAX_LOG_LINES) return;
      report({ type: 'log', level, message: format(...values).slice(0, MAX_LOG_CHARACTERS) });
    };
  }
  const levels = { info: writer('info'), warn: writer('warn'), error: writer('error') };
  return Object.assign(writer('info'), levels);
}

function formOf(): (form: unknown) => Promise<FormValues | undefined> {
  let forms = 0;
  return async (form) => {
    const { message, schema } = isObject(form) ? form : {};
    if (typeof message !== 'string' || !isObject(schema) || !isObject(schema.properties)) {
      throw new Error('form() takes { message, schema }, with the fields in schema.properties.');
    }
    if (++forms > MAX_FORMS || JSON.stringify(form).length > MAX_FORM_CHARACTERS) {
      throw new Error(`A call may show ${MAX_FORMS} forms of ${MAX_FORM_CHARACTERS} characters.`);
    }
    const id = ++lastForm;
    report({ type: 'form', id, message, schema });
    return new Promise((resolve) => openForms.set(id, resolve));
  };
}

export function contextOf(place: Place, signal: AbortSignal): object {
  return {
    ...place,
    signal,
    progress: (text: unknown) => void process.stdout.write(`${format(text)}\n`),
    log: logOf(),
    form: formOf(),
  };
}
