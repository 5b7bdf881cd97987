// Fills the marked parts of docs/reference.md from the source.
import * as z from 'zod';
import { USAGE } from '../src/cli/commands.ts';
import { configSchema, settingsSchema } from '../src/engine/config/schema.ts';
import { PROVIDERS } from '../src/engine/models/providers.ts';
import { builtInTools } from '../src/engine/tools/built-in.ts';
import { TOOL_SCHEMAS } from '../src/mcp/toolbox/file/schema.ts';
import { ROUTES } from '../src/server/routes/table.ts';
import { serverSettingsSchema } from '../src/server/settings-schema.ts';
import { FRAME_SCHEMAS } from '../src/server/view/schemas.ts';

const MARKED = /(<!-- generated: (\w+) -->)[^]*?(<!-- \/generated -->)/g;

const jsonSchemaOf = (schema) => z.toJSONSchema(schema, { io: 'input' });
const code = (text) => (text === undefined ? '' : `\`${text}\``);
const codes = (texts) => texts.map(code).join(', ');

/** Nested settings go by dotted names. */
export function leavesOf({ properties: children }, prefix = '') {
  return Object.entries(children).flatMap(([key, child]) =>
    child.properties ? leavesOf(child, `${prefix}${key}.`) : [[prefix + key, child]],
  );
}

function table(head, rows) {
  const line = (cells) =>
    `| ${cells.map((cell = '') => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [head, head.map(() => '-'), ...rows].map(line).join('\n');
}

function valuesOf({ enum: choices, type, anyOf = [] }) {
  if (choices) return codes(choices);
  return [...new Set([type ?? anyOf.map(valuesOf)].flat())].join(' or ') || 'any';
}

function keyTable(leaves) {
  const rows = leaves
    .filter(([key]) => key !== '$schema')
    .map(([key, property]) => [
      code(key),
      valuesOf(property),
      code(JSON.stringify(property.default)),
      property.description,
    ]);
  return table(['Key', 'Values', 'Default', 'Meaning'], rows);
}

/** For an entry of a list, whose nested keys are explained beside the table. */
function entryTable({ properties }) {
  const rows = Object.entries(properties).map(([key, property]) => [
    code(key),
    property.properties && property.additionalProperties === undefined
      ? codes(Object.keys(property.properties))
      : valuesOf(property),
    meaningOf(property),
  ]);
  return table(['Key', 'Values', 'Meaning'], rows);
}

function meaningOf({ description = '', default: usual }) {
  const isWorthSaying = usual && typeof usual !== 'object';
  return isWorthSaying ? `${description} ${code(usual)} by default.` : description;
}

function settings() {
  // The JSON schema lacks the default of a value that may be written in any letter case.
  const defaults = settingsSchema.parse({});
  const leaves = leavesOf(jsonSchemaOf(configSchema));
  return keyTable(leaves.map(([key, property]) => [key, { default: defaults[key], ...property }]));
}

function providers() {
  const rows = Object.entries(PROVIDERS).map(([id, { urls, urlHint, keyVariable }]) => [
    code(id),
    urls.map(({ url, region }) => code(url) + (region ? ` (${region})` : '')).join(', ') ||
      code(urlHint),
    code(keyVariable),
  ]);
  return table(['`provider`', 'URL (the first is the default)', 'Usual key variable'], rows);
}

function commands({ contributes: { commands: all, keybindings, menus } }) {
  const isHidden = ({ command }) =>
    menus.commandPalette.some((entry) => entry.command === command && entry.when === 'false');
  const rows = all
    .filter((each) => !isHidden(each))
    .map(({ command, title }) => [
      title.slice(1, -1),
      keybindings
        .find((binding) => binding.command === command)
        ?.key.replace(/\b\w/g, (letter) => letter.toUpperCase()),
      code(command),
    ]);
  return table(['Command', 'Key', 'Id'], rows);
}

function fieldsOf(schema) {
  const { properties = {}, required = [] } = jsonSchemaOf(schema);
  return codes(Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`)));
}

function tools() {
  const rows = builtInTools.map(({ name, parameters, description }) => [
    code(name),
    fieldsOf(parameters),
    description,
  ]);
  return table(['Tool', 'Arguments', 'Description'], rows);
}

function toolbox() {
  const { postgres: sql, mongodb, http, plane } = TOOL_SCHEMAS;
  const kinds = Object.entries({ SQL: sql, MongoDB: mongodb, HTTP: http, Plane: plane });
  const isCommon = (key) => kinds.every(([, { shape }]) => key in shape);
  const rows = kinds.flatMap(([kind, schema]) =>
    Object.entries(jsonSchemaOf(schema).properties)
      .filter(([key]) => schema === sql || !isCommon(key))
      .map(([key, property]) => [code(key), isCommon(key) ? 'All' : kind, meaningOf(property)]),
  );
  return table(['Key', 'Sources', 'Meaning'], rows);
}

function toolboxParameters() {
  const { parameters } = jsonSchemaOf(TOOL_SCHEMAS.sqlite).properties;
  return entryTable(parameters.additionalProperties.anyOf[0]);
}

function routes() {
  const rows = ROUTES.map(({ method, path, body, summary, open }) => [
    code(`${method.toUpperCase()} ${path}`),
    body && fieldsOf(body),
    open ? `${summary} Needs no sign-in.` : summary,
  ]);
  return table(['Route', 'Body', 'Does'], rows);
}

function events() {
  const rows = Object.entries(FRAME_SCHEMAS).map(([kind, data]) => [code(kind), fieldsOf(data)]);
  return table(['Event', 'Fields'], rows);
}

export function filledReference(page, manifest) {
  const config = jsonSchemaOf(configSchema).properties;
  const parts = {
    settings,
    providers,
    commands: () => commands(manifest),
    usage: () => `\`\`\`text usage\n${USAGE}\n\`\`\``,
    tools,
    mcpServers: () => entryTable(config.mcpServers.additionalProperties),
    toolbox,
    toolboxParameters,
    openapi: () => entryTable(config.openapi.items),
    a2a: () => entryTable(config.a2a.items),
    formTools: () => entryTable(config.formTools.items),
    serverSettings: () => keyTable(leavesOf(jsonSchemaOf(serverSettingsSchema))),
    routes,
    events,
  };
  return page.replace(MARKED, (_, start, name, end) => `${start}\n\n${parts[name]()}\n\n${end}`);
}
