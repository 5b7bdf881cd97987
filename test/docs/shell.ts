// Checks the manual's command lines. None of them is run.
import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { forEachChild, parse } from 'unbash';
import { expect } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { COMMANDS, USAGE } from '../../src/cli/commands.ts';
import { ROUTES } from '../../src/server/routes/table.ts';
import { serverSettingsSchema } from '../../src/server/settings-schema.ts';

const STOP = '--end-of-example';

/** The words of each command, also of those in pipelines and substitutions. */
function commandsIn(node) {
  const words = node.type === 'Command' && node.name && [node.name, ...node.suffix];
  const found = words ? [words.map((word) => (word.type === 'Word' ? word.value : word.text))] : [];
  forEachChild(node, (child) => void found.push(...commandsIn(child)));
  return found;
}

/** A parser names the first option that it does not know, and the command then does nothing. */
export async function checkBelay([name, ...args]) {
  expect([...COMMANDS.keys()]).toContain(name);
  const [verb] = args;
  const takesVerbs = new RegExp(`^belay ${name} [a-z]`, 'm').test(USAGE);
  if (takesVerbs && verb && !verb.startsWith('-')) expect(USAGE).toContain(`belay ${name} ${verb}`);
  // A login has no options to parse.
  if (verb === 'login') return expect(args).toHaveLength(2);
  const command = await COMMANDS.get(name)();
  await expect(command([...args, STOP])).rejects.toThrow(`Unknown option '${STOP}'`);
}

function checkNpm([verb, operand, ...rest]) {
  if (verb === 'pack' || verb === 'install') {
    const tarballs = [operand, ...rest].filter((word) => word?.endsWith('.tgz'));
    for (const tarball of tarballs) expect(tarball).toBe(`./belay-${manifest.version}.tgz`);
    // In a registry, the name may be a stranger's.
    expect([operand, ...rest]).not.toContain('belay');
    return;
  }
  expect(manifest.scripts).toHaveProperty([verb === 'run' ? operand : verb]);
  const isNamed = operand === 'bench' && /^[a-z]/.test(rest[0] ?? '');
  if (isNamed) expect(existsSync(`bench/${rest[0]}.bench.ts`)).toBe(true);
}

/** It calls a team server that has the default settings. */
function checkCurl(args) {
  const options = {
    request: { type: 'string', short: 'X' },
    header: { type: 'string', short: 'H', multiple: true },
    'no-buffer': { type: 'boolean', short: 'N' },
    json: { type: 'string' },
  };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const { host, port, prefix } = serverSettingsSchema.parse({});
  const method = values.request ?? (values.json ? 'POST' : 'GET');
  const urlOf = ({ path }) => `http://${host}:${port}${prefix}${path.replace(/\{\w+\}/, '$ID')}`;
  const route = ROUTES.find(
    (each) => each.method === method.toLowerCase() && urlOf(each) === positionals[0],
  );
  expect(route, `${method} ${positionals[0]}`).toBeDefined();
  route.body?.parse(JSON.parse(values.json ?? '{}'));
}

function checkExport(assignments) {
  for (const each of assignments) expect(USAGE).toMatch(new RegExp(`\\b${each.split('=')[0]}\\b`));
}

/** These belong to other projects, so there is nothing to hold them against. */
const FOREIGN = ['git', 'openssl', 'cd'];
const PROGRAMS = {
  belay: checkBelay,
  npm: checkNpm,
  curl: checkCurl,
  export: checkExport,
  code: (args) => expect(args).toEqual(['--install-extension', `${manifest.name}.vsix`]),
};

export async function checkShell(text) {
  const script = parse(text);
  expect(script.errors ?? []).toEqual([]);
  const commands = commandsIn(script);
  expect(commands).not.toEqual([]);
  for (const [program, ...args] of commands.filter(([name]) => !FOREIGN.includes(name))) {
    expect(PROGRAMS, 'a program that this test knows').toHaveProperty([program]);
    await PROGRAMS[program](args);
  }
}
