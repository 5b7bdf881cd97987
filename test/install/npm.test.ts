// The tarball and a git URL, each installed in a project and globally.
import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { root } from '../../scripts/programs.mjs';
import { cliProject } from '../rigs/cli.ts';
import { toolMessages } from '../rigs/engine.ts';
import { writeFiles } from '../rigs/folders.ts';
import { MODEL } from '../rigs/scripted-model.ts';
import { startHosts } from '../rigs/sshd.ts';
import { filesIn, missingImports, unusedChunks } from './contents.ts';
import * as job from './main-job.ts';

const ENTRIES = ['dist/cli.js', 'dist/index.js', 'dist/script-process.js'];

const exec = promisify(execFile);
const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'belay-install-')));
const sources = {};

async function pack() {
  const { stdout } = await exec('npm', ['pack', '--pack-destination', scratch], { cwd: root });
  return join(scratch, stdout.trim().split('\n').at(-1));
}

/** A repository of the checkout's files as they are now, committed or not. */
async function commit() {
  const repository = join(scratch, 'belay.git');
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid'];
  const git = (...args) =>
    exec('git', [...author, `--git-dir=${repository}`, '--work-tree=.', ...args], { cwd: root });
  await exec('git', ['init', '--bare', repository]);
  await git('add', '--all');
  await git('commit', '--quiet', '--message=Belay');
  return `git+${pathToFileURL(repository)}`;
}

/** Into a new folder, which is a project or else npm's global prefix. */
async function install(source, options) {
  const folder = mkdtempSync(join(scratch, 'user-'));
  writeFiles(folder, { 'package.json': '{ "private": true }' });
  await exec('npm', ['install', '--prefix', folder, ...options, source], { cwd: folder });
  const isGlobal = options.includes('--global');
  return {
    folder,
    belay: join(folder, isGlobal ? 'bin/belay' : 'node_modules/.bin/belay'),
    packageFolder: join(folder, isGlobal ? 'lib/node_modules/belay' : 'node_modules/belay'),
  };
}

function oldNodeOnPath() {
  const major = (node) => parseInt(execFileSync(node, ['-p', 'process.versions.node']));
  return process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'node'))
    .find((node) => existsSync(node) && major(node) < 22);
}

beforeAll(async () => Object.assign(sources, { tarball: await pack(), git: await commit() }));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

describe.each([
  ['tarball', []],
  ['tarball', ['--global']],
  ['git', []],
  ['git', ['--global', '--install-links']],
])('from %s with %j', (source, options) => {
  let installed;
  beforeAll(async () => void (installed = await install(sources[source], options)));

  test('it holds what it needs, and nothing else', () => {
    const { packageFolder } = installed;
    expect(missingImports(packageFolder, ENTRIES)).toEqual([]);
    expect(unusedChunks(packageFolder, ENTRIES)).toEqual([]);
    const texts = ['LICENSE', 'README.md', 'README.zh-CN.md', 'dist/THIRD-PARTY-NOTICES.txt'];
    const expected = [...ENTRIES, ...texts, 'dist/index.d.ts', 'package.json'];
    expect(filesIn(packageFolder)).toEqual(expected.sort());
    // One on the PATH would hide that it is missing.
    const ripgrep = createRequire(join(packageFolder, 'dist/cli.js')).resolve('@vscode/ripgrep');
    expect(ripgrep).toContain(installed.folder);
  });

  test('the command does the main job', async () => {
    const { model, folder, home, startOnTerminal } = await cliProject(job.PROJECT, [
      installed.belay,
    ]);
    writeFiles(home, { 'config.json': JSON.stringify({ mcpServers: job.MCP_SERVERS }) });
    job.scriptMainJob(model);
    const cli = startOnTerminal(['run', job.PROMPT]);
    await cli.answer('item.quantity;', 'y');
    await cli.answer('  node --test', 'y');
    expect(await cli.ended).toMatchObject({ code: 0, stdout: expect.stringContaining(job.ANSWER) });
    job.expectMainJobDone(model, folder);
  });

  test('the command reaches a host over SSH', async () => {
    const [host] = await startHosts(['web-1']);
    writeFiles(host.folder, { 'health.txt': 'workers: 4\n' });
    const { model, run } = await cliProject({}, [installed.belay]);
    const call = ['ssh_execute', { hosts: ['web-1'], command: 'cat health.txt' }];
    model.script({ calls: [call] }, { text: 'It is well.' });
    expect(await run(['run', '--host', 'web-1', 'Is it well?'])).toMatchObject({ code: 0 });
    expect(toolMessages(model)[0]).toContain('workers: 4');
  });

  test('too old a Node is told so in one line', async ({ skip }) => {
    const node = oldNodeOnPath() ?? skip('No Node older than 22 is on the PATH.');
    const { run } = await cliProject({}, [node, installed.belay]);
    expect(await run(['run', 'hello'])).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(/^Belay needs Node 22\.13 or later, and this is [\d.]+\n$/),
    });
  });

  if (options.includes('--global')) return;

  test('a program that imports it compiles strictly, and runs', async () => {
    const cwd = installed.folder;
    writeFiles(cwd, { 'program.mts': readFileSync(join(import.meta.dirname, 'program.mts')) });
    const tsc = join(root, 'node_modules/typescript/bin/tsc');
    await exec(process.execPath, [tsc, '--strict', '--module', 'nodenext', 'program.mts'], { cwd });

    const { model } = await cliProject();
    model.script({ calls: [['stock', { item: 'rope' }]] }, { text: 'Twelve.' });
    const env = { ...process.env, BELAY_BASE_URL: model.url, BELAY_MODEL: MODEL };
    const { stdout } = await exec(process.execPath, ['program.mjs'], { cwd, env });
    expect([stdout, ...toolMessages(model)]).toEqual(['Twelve.\n', '12 of rope']);
  });
});

test('a global install from git, which npm would leave broken, names the option for it', async () => {
  await expect(install(sources.git, ['--global'])).rejects.toThrow(
    'needs the option --install-links',
  );
});
