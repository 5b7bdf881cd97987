// Each fenced example of the manual goes through the part of Belay that would read it. The words
// after its opening fence say what it is, and GitHub shows nothing of those past the language.
import { basename, join, resolve } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { USAGE } from '../../src/cli/commands.ts';
import { parseJsonc } from '../../src/engine/config/jsonc-file.ts';
import { loadConfig } from '../../src/engine/config/load.ts';
import { configSchema } from '../../src/engine/config/schema.ts';
import { hiddenTest } from '../../src/engine/sources/files/hidden.ts';
import { loadToolbox } from '../../src/mcp/toolbox/file/load.ts';
import { serverSettingsSchema } from '../../src/server/settings-schema.ts';
import { FRAME_SCHEMAS } from '../../src/server/view/schemas.ts';
import { scriptRig } from '../engine/sources/scripts/rig.ts';
import { startEngine, toolMessages } from '../rigs/engine.ts';
import { tempFolder } from '../rigs/folders.ts';
import { MODEL, startScriptedModel } from '../rigs/scripted-model.ts';
import { MANUAL, tokensOf } from './pages.ts';
import { checkBelay, checkShell } from './shell.ts';

async function checkPrograms(entries = {}) {
  for (const { command, args } of Object.values(entries)) {
    if (command === 'belay') await checkBelay(args);
  }
}

async function checkConfig(text) {
  const home = tempFolder({ 'config.json': text });
  const { mistakes } = loadConfig({ home, folders: [], log: { warn: () => {} } });
  expect(mistakes).toEqual([]);
  const { value } = parseJsonc(text);
  // A server's entry would pass over a misspelt key, which is then missing here.
  expect(configSchema.parse(value)).toMatchObject(value);
  await checkPrograms(value.mcpServers);
}

function checkToolbox(text) {
  const { tools } = loadToolbox(join(tempFolder({ 'toolbox.yaml': text }), 'toolbox.yaml'));
  expect(tools).toHaveLength(text.match(/ description: /g).length);
}

async function checkSkillOrRule(text, path) {
  const { belay } = await startEngine({ files: { [path]: text, 'docs/api.yaml': 'openapi: 3.1' } });
  const entries = await belay.guide.list(belay.config());
  expect(entries).toMatchObject([{ state: 'on', mistakes: [] }]);
}

/** It is loaded and not called, since it would contact a host. */
async function checkScript(text, path) {
  const tools = await scriptRig({ [basename(path)]: text }).tools();
  expect(tools).toMatchObject([{ name: basename(path, '.js') }]);
}

async function runProgram(text) {
  const model = await startScriptedModel();
  onTestFinished(() => model.close());
  model.script({ calls: [['reorder', { item: 'rope' }]] }, { text: 'It is on its way.' });
  vi.stubEnv('BELAY_BASE_URL', model.url);
  vi.stubEnv('BELAY_MODEL', MODEL);
  vi.stubEnv('BELAY_HOME', tempFolder());
  const printed = vi.spyOn(console, 'log').mockImplementation(() => {});
  onTestFinished(() => printed.mockRestore());
  const program = text
    .replace("'belay'", JSON.stringify(resolve('src/library/index.ts')))
    .replace("'zod'", JSON.stringify(resolve('node_modules/zod/index.js')));

  await import(join(tempFolder({ 'program.mjs': program }), 'program.mjs'));
  expect(toolMessages(model)).toEqual(['Ordered more rope.']);
  expect(printed.mock.calls).toEqual([['It is on its way.']]);
}

function checkIgnoreFile(text) {
  const folder = tempFolder({ '.belayignore': text });
  const isHidden = (path) => hiddenTest()(`${folder}/${path}`);
  const paths = ['customers/a.txt', 'data/all.csv', 'samples.csv', 'a.txt'];
  expect(paths.filter(isHidden)).toEqual(['customers/a.txt', 'data/all.csv']);
}

function checkEvent(text) {
  const [, kind, data] = /^id: .+\nevent: (.+)\ndata: (.+)$/.exec(text);
  FRAME_SCHEMAS[kind].parse(JSON.parse(data));
}

const KINDS = [
  [/^sh$/, checkShell],
  [/^jsonc config\.json$/, checkConfig],
  [/^jsonc server\.json$/, (text) => serverSettingsSchema.parse(parseJsonc(text).value)],
  [/^json agent-servers\.json$/, (text) => checkPrograms(JSON.parse(text).agent_servers)],
  [/^yaml toolbox\.yaml$/, checkToolbox],
  [/^markdown \.belay\/(skills|rules)\//, checkSkillOrRule],
  [/^js \.belay\/tools\//, checkScript],
  [/^js program\.mjs$/, runProgram],
  [/^gitignore \.belayignore$/, checkIgnoreFile],
  [/^text event-stream$/, checkEvent],
  [/^text usage$/, (text) => expect(text).toBe(USAGE)],
];

const examples = MANUAL.flatMap((page) =>
  tokensOf(page, 'code')
    .filter(({ lang }) => lang !== 'text diagram')
    .map(({ lang = '', text }, index) => ({ page, number: index + 1, kind: lang, text })),
);

test.each(examples)('$page, example $number: $kind', async ({ kind, text }) => {
  const [, check] = KINDS.find(([pattern]) => pattern.test(kind)) ?? [];
  expect(check, 'a check for this kind of example').toBeDefined();
  await check(text, kind.split(' ')[1]);
});
