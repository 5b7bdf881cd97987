// The files that are made from the zod schemas and the manifest. A test fails when one is out of date.
import { readFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import * as z from 'zod';
import { configSchema, CONNECTION_KEYS } from '../src/engine/config/schema.ts';
import { toolboxSchema } from '../src/mcp/toolbox/file/schema.ts';
import { serverSettingsSchema } from '../src/server/settings-schema.ts';
import { filledReference, leavesOf } from './reference.ts';

const KEY = /^%(.+)%$/s;
const SHOWN_FIELDS = /^(name|label|contents|altText)$|(title|descriptions?)$/i;
const FOR_EDITORS = { io: 'input', target: 'draft-7' };
const schema = z.toJSONSchema(configSchema, FOR_EDITORS);
const properties = leavesOf(schema);
const serverSchema = z.toJSONSchema(serverSettingsSchema, FOR_EDITORS);

function setting([key, { description, ...rest }], order) {
  delete rest.format;
  // A default of null stands for "not set", which VS Code would otherwise show as '' or 0.
  const optional = !['string', 'array'].includes(rest.type) && rest.default === undefined;
  const unset = optional && { type: [rest.type, 'null'], default: null };
  const scope = CONNECTION_KEYS.includes(key) ? 'machine' : 'window';
  return [`belay.${key}`, { ...rest, ...unset, markdownDescription: description, scope, order }];
}

function manifest() {
  const current = JSON.parse(readFileSync('package.json', 'utf8'));
  current.contributes.configuration = {
    title: 'Belay',
    properties: Object.fromEntries(properties.map(setting)),
  };
  current.contributes.jsonValidation = [
    { fileMatch: '**/.belay/config.json', url: './media/config.schema.json' },
  ];
  current.contributes.yamlValidation = [
    {
      fileMatch: ['toolbox.yaml', 'toolbox.yml', '*.toolbox.yaml'],
      url: './media/toolbox.schema.json',
    },
  ];
  return { ...current, contributes: withKeys(current.contributes) };
}

/** Turns each text that users see into a %key%. The key is its English, as in the other bundle. */
function withKeys(value, field = '') {
  if (typeof value === 'string') {
    const isPlain = SHOWN_FIELDS.test(field) && value !== 'Belay' && !KEY.test(value);
    return isPlain ? `%${value}%` : value;
  }
  if (value === null || typeof value !== 'object' || field === 'default') return value;
  if (Array.isArray(value)) return value.map((item) => withKeys(item, field));
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, withKeys(each, key)]));
}

function keysIn(value) {
  if (typeof value === 'string') return KEY.exec(value)?.[1] ?? [];
  return Object.values(value ?? {}).flatMap(keysIn);
}

/** A key that is a short name, as the packager wants for the description, keeps its own text. */
function manifestEnglish(current) {
  const written = JSON.parse(readFileSync('package.nls.json', 'utf8'));
  return Object.fromEntries(keysIn(current).map((key) => [key, written[key] ?? key]));
}

function editorSchema(described) {
  return JSON.stringify({ ...described, allowComments: true, allowTrailingCommas: true });
}

/** Pairs of a path and the text that it should have. */
export function generatedFiles() {
  const current = manifest();
  const files = {
    'package.json': JSON.stringify(current, null, 2),
    'package.nls.json': JSON.stringify(manifestEnglish(current), null, 2),
    'media/config.schema.json': editorSchema(schema),
    'media/server.schema.json': editorSchema(serverSchema),
    'media/toolbox.schema.json': JSON.stringify(z.toJSONSchema(toolboxSchema, FOR_EDITORS)),
    'docs/reference.md': filledReference(readFileSync('docs/reference.md', 'utf8'), current),
  };
  return Promise.all(
    Object.entries(files).map(async ([filepath, text]) => {
      return [filepath, await format(text, { ...(await resolveConfig(filepath)), filepath })];
    }),
  );
}
