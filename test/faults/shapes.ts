// The formats that reach Belay as data, each with a sound sample and all that reads it.
// Nothing here connects, or runs what it is given.
import { readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseJsonc } from '../../src/engine/config/jsonc-file.ts';
import { loadConfig } from '../../src/engine/config/load.ts';
import { parseYaml } from '../../src/engine/config/yaml.ts';
import { plainEntry } from '../../src/engine/context/entry.ts';
import { withKeys } from '../../src/engine/context/keys.ts';
import { readEntry } from '../../src/engine/conversation/field-values.ts';
import { fieldsOf } from '../../src/engine/conversation/fields.ts';
import { describe } from '../../src/engine/conversation/messages.ts';
import { parse } from '../../src/engine/json/document.ts';
import { newErrors } from '../../src/engine/json/schema/check.ts';
import { loadSchemas } from '../../src/engine/json/schema/load.ts';
import { choosesAddress } from '../../src/engine/safety/reach/reach.ts';
import { checked, fieldsOf as apiFieldsOf } from '../../src/engine/sources/openapi/fields.ts';
import { expander } from '../../src/engine/sources/openapi/schemas.ts';
import { readSpec } from '../../src/engine/sources/openapi/spec/read.ts';
import { abridged } from '../../src/engine/tools/schema/abridge.ts';
import { parametersOf } from '../../src/engine/tools/schema/parameters.ts';
import { repairSchema } from '../../src/engine/tools/schema/repair.ts';
import { loadToolbox } from '../../src/mcp/toolbox/file/load.ts';
import { MANUAL, tokensOf } from '../docs/pages.ts';

const SCHEMA = {
  type: 'object',
  required: ['name'],
  properties: {
    name: { type: 'string', title: 'Name', description: 'Who', pattern: '^A', format: 'name' },
    size: { type: 'integer', minimum: 1, default: 2, examples: [3] },
    colour: { enum: ['red'], enumNames: ['Red'] },
    tags: { type: 'array', maxItems: 2, items: { oneOf: [{ const: 'a', title: 'A' }] } },
    place: { $ref: '#/$defs/place' },
  },
  $defs: { place: { properties: { city: { type: ['string', 'null'] } } } },
};
const ARGUMENTS = { name: 'Bo', size: 2, colour: 'red', tags: ['a'], place: { city: '上海' } };

const SPEC = {
  openapi: '3.1.0',
  servers: [{ url: 'https://{zone}.example.com', variables: { zone: { default: 'a' } } }],
  security: [{ key: [] }],
  paths: {
    '/people/{name}': {
      post: {
        operationId: 'add',
        tags: ['people'],
        parameters: [
          { name: 'name', in: 'path', required: true, style: 'simple', schema: { enum: ['Bo'] } },
          { $ref: '#/components/parameters/size' },
        ],
        requestBody: { content: { 'application/json': { schema: { $ref: '#/$defs/place' } } } },
        responses: { 200: { content: { 'application/json': { schema: { items: {} } } } } },
      },
    },
  },
  components: {
    parameters: { size: { name: 'size', in: 'query', schema: SCHEMA.properties.size } },
    securitySchemes: { key: { type: 'apiKey', in: 'header', name: 'X-Key' } },
  },
  $defs: SCHEMA.$defs,
};

const FRONT_MATTER = {
  name: 'deploy',
  description: 'How to deploy',
  tags: ['ops'],
  priority: 'high',
  skillType: 'process',
  'disable-model-invocation': false,
  match: { keywords: ['ship'], patterns: ['deploy'], mode: 'any' },
  dependencies: { skills: ['build'], tools: ['run_command'] },
  references: [{ path: 'steps.md', description: 'The steps' }],
};

const manualExamples = (kind) =>
  MANUAL.flatMap((page) => tokensOf(page, 'code').filter(({ lang }) => lang === kind));

function useSchema(given, args) {
  const schema = repairSchema(given);
  abridged({ name: 'add', description: '', inputSchema: schema }, 300);
  const { data } = parametersOf(schema).safeParse(args);
  if (data) choosesAddress({ name: 'add', description: '' }, schema, data);
}

function fillForm(schema) {
  return fieldsOf(repairSchema(schema)).flatMap((field) => {
    const readings = [field.initial, 'x'].map((entry) => readEntry(field, entry));
    return readings.flatMap(({ mistake }) => (mistake ? describe(mistake) : []));
  });
}

function callApi(document, args) {
  const { operations, schemas, mistakes } = readSpec(JSON.stringify(document), 'digest');
  for (const operation of operations) {
    const fields = apiFieldsOf(operation, [], expander(schemas));
    const { data } = parametersOf(fields.schema).safeParse(args);
    if (data) checked(data, fields);
  }
  return mistakes;
}

async function checkDocument(schema) {
  const schemas = await loadSchemas(['a.json'], 'file:///b.json', async () =>
    JSON.stringify(schema),
  );
  return [schemas.gaps, newErrors(parse('{}'), parse(JSON.stringify(ARGUMENTS)), [], schemas)];
}

function readGuide(holds, front) {
  const found = { path: '/deploy/SKILL.md', place: { holds, path: '/', owner: 'user' } };
  return withKeys(plainEntry(found, 'deploy', `---\n${JSON.stringify(front)}\n---\n`)).mistakes;
}

function saved(name, value) {
  const path = join(homedir(), name);
  writeFileSync(path, JSON.stringify(value));
  return path;
}

function readConfig(config) {
  saved('config.json', config);
  return loadConfig({ home: homedir(), folders: [], log: { warn() {} } }).mistakes;
}

/** `read` gives what a user would be told, or throws it. */
export const FORMATS = {
  "a tool's schema": { samples: [SCHEMA], read: (schema) => useSchema(schema, ARGUMENTS) },
  "a tool's arguments": { samples: [ARGUMENTS], read: (args) => useSchema(SCHEMA, args) },
  'a form': { samples: [SCHEMA], read: fillForm },
  'an API spec': { samples: [SPEC], read: (spec) => callApi(spec, { name: 'Bo', size: 2 }) },
  "an API's arguments": {
    samples: [{ name: 'Bo', size: 2, body: ARGUMENTS.place }],
    read: (args) => callApi(SPEC, args),
  },
  "a document's schema": { samples: [{ $schema: 'draft-07', ...SCHEMA }], read: checkDocument },
  'a skill': { samples: [FRONT_MATTER], read: (front) => readGuide('skills', front) },
  'a rule': {
    samples: [{ inclusion: 'fileMatch', fileMatchPattern: ['*.ts'] }],
    read: (front) => readGuide('rules', front),
  },
  'a config file': {
    samples: manualExamples('jsonc config.json').map(({ text }) => parseJsonc(text).value),
    read: readConfig,
  },
  'a toolbox file': {
    samples: [
      readFileSync('examples/energy-fleet/toolbox.yaml', 'utf8'),
      ...manualExamples('yaml toolbox.yaml').map(({ text }) => text),
    ].map((text) => parseYaml(text).value),
    read: (toolbox) => void loadToolbox(saved('toolbox.yaml', toolbox)),
  },
};
