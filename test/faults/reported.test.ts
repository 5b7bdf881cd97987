// Faults that users of other agents report, where no test of a single feature reaches them.
import { execFileSync } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { describe as inWords } from '../../src/engine/conversation/messages.ts';
import { builtInTools } from '../../src/engine/tools/built-in.ts';
import { startRemote } from '../engine/sources/a2a/remote.ts';
import { getting, recorder, spec } from '../engine/sources/openapi/rig.ts';
import { script } from '../engine/sources/scripts/rig.ts';
import { project, snapshot } from '../engine/undo/project.ts';
import { cliProject } from '../rigs/cli.ts';
import { makeCertificate, startGateway } from '../rigs/company-network.ts';
import { command, edit, startEngine, toolMessages } from '../rigs/engine.ts';
import { tempFolder, writeFiles } from '../rigs/folders.ts';
import { ssh, startOnHosts } from '../rigs/ssh-engine.ts';
import { WHOLE } from './seeds.ts';

test('an allowed command is rated as the riskiest part that comes with it', async () => {
  const { belay } = await startEngine({ settings: { permissions: { allow: ['npm test *'] } } });
  const judge = await belay.commandJudge();
  const lines = {
    'npm test': 'run medium',
    'npm test && rm -rf build': 'ask high',
    'npm test\nreboot': 'ask critical',
    'npm test $(rm -rf /)': 'refuse refused',
    'npm test > ~/.bashrc': 'ask high',
    'X=1 rm -rf build': 'ask high',
    'env X=1 reboot': 'ask critical',
    'sh -c "npm test; rm -rf /"': 'refuse refused',
  };
  for (const [line, wanted] of Object.entries(lines)) {
    const { decision, rating } = await judge(line);
    expect.soft(`${decision} ${rating.level}`, line).toBe(wanted);
  }
});

test('undo leaves .git and submodules alone, keeps only what was edited, and frees it', async () => {
  const files = { 'a.txt': 'one\n', 'large.bin': Buffer.alloc(5e6, 1), 'lib/b.txt': 'two\n' };
  const { folder, home, chat, conversations, turn, undo, text, at } = await project(files);
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@b', ...args], {
      cwd: folder,
      stdio: 'pipe',
    });
  for (const repository of ['lib', '.']) git('-C', repository, 'init');
  git('-C', 'lib', 'commit', '--allow-empty', '-m', 'First');
  git('submodule', 'add', './lib', 'lib');
  git('submodule', 'absorbgitdirs');
  const inGit = () => [snapshot(at('.git')), text('lib/.git'), fs.statSync(at('.git')).mtimeMs];
  const before = inGit();

  await undo(await turn(edit('a.txt', 'one', '1'), edit('lib/b.txt', 'two', '2')));
  expect([text('a.txt'), text('lib/b.txt')]).toEqual(['one\n', 'two\n']);
  expect(inGit()).toEqual(before);
  const kept = join(home, 'attachments', chat.id);
  const versions = fs.readdirSync(kept).map((name) => fs.readFileSync(join(kept, name), 'utf8'));
  expect(versions.sort()).toEqual(['1\n', '2\n', 'one\n', 'two\n']);
  await conversations.delete(chat.id);
  expect(fs.existsSync(kept)).toBe(false);
});

test('processes that start at once on a new store each keep their conversation', async () => {
  const { model, run } = await cliProject();
  const prompts = WHOLE ? ['one', 'two', 'three', 'four', 'five'] : ['one', 'two'];
  model.script(
    ...prompts.map(() => ({ messages }) => ({ text: `Heard ${messages.at(-1).content}` })),
  );
  const runs = await Promise.all(prompts.map((prompt) => run(['run', '--json', prompt])));
  const { stdout: listed } = await run(['history']);
  for (const [index, { events }] of runs.entries()) {
    const [{ conversation }] = events();
    expect(listed).toContain(conversation);
    const { stdout } = await run(['history', 'export', conversation]);
    expect(stdout).toContain(`Heard ${prompts[index]}`);
  }
});

describe.runIf(WHOLE)(
  '20 MB on one line keeps its head and tail, and the rest can be found',
  () => {
    const HALF = "head -c 10000000 /dev/zero | tr '\\0' x";
    const FLOOD = `printf 'START '; ${HALF}; printf ' needle '; ${HALF}; printf ' END'`;
    const settings = { safety: 'permissive' };
    const line = () => `START ${'x'.repeat(1e7)} needle ${'x'.repeat(1e7)} END`;

    async function expectCapped({ chat, model }, call, targets) {
      function search({ messages }) {
        const [handle] = /out-\w+/.exec(messages.at(-1).content);
        const args = { handle, pattern: 'needle' };
        return { calls: [['call_tool', { name: 'analyze_output', arguments: args }]] };
      }
      model.script({ calls: [call] }, search, { text: 'Done.' });
      expect(await chat.turn('go', { targets })).toMatchObject({ reason: 'finished' });
      const [capped, found] = toolMessages(model);
      expect(Buffer.byteLength(capped)).toBeLessThan(50_000);
      expect(capped).toMatch(/START [^]* END/);
      expect(found).toMatch(/x needle x/);
    }

    test('from a command', async () => {
      const { model, openWindow } = await startEngine({ settings });
      const chat = await (await openWindow({ tools: builtInTools })).open();
      await expectCapped({ chat, model }, command(FLOOD));
    });

    test('from a host', async () => {
      const rig = await startOnHosts(['web-1'], { settings });
      await expectCapped(rig, ssh(FLOOD), await rig.belay.hosts.pick(['web-1']));
    });

    test('from an API', async () => {
      const { url } = await recorder((_, response) => response.end(line()));
      const folder = tempFolder({ 'api.json': JSON.stringify(spec(getting('/flood'))) });
      const openapi = [{ name: 'flood', spec: join(folder, 'api.json'), baseUrl: url }];
      const rig = await startEngine({ settings: { openapi } });
      await expectCapped(rig, ['call_tool', { name: 'op', arguments: {} }]);
    });

    test.for(['text/plain', 'text/html'])('from a page of %s', async (type) => {
      const { url } = await recorder((_, response) =>
        response.setHeader('content-type', type).end(line()),
      );
      const rig = await startEngine({ settings });
      await expectCapped(rig, ['call_tool', { name: 'fetch_url', arguments: { url } }]);
    });

    test('from a page that is just small enough to be converted', async () => {
      const half = 'x'.repeat(2.6e6);
      const { url } = await recorder((_, response) =>
        response.setHeader('content-type', 'text/html').end(`<p>START ${half} needle ${half} END`),
      );
      const rig = await startEngine({ settings });
      await expectCapped(rig, ['call_tool', { name: 'fetch_url', arguments: { url } }]);
      expect(toolMessages(rig.model)[0]).not.toContain('<p>');
    });

    function inPieces(size) {
      return (voice) => {
        const text = line();
        for (let at = 0; at < text.length; at += size) {
          voice.write(text.slice(at, at + size), at > 0);
        }
        voice.status('COMPLETED');
      };
    }

    test.for([
      ['in one event', inPieces(Infinity)],
      ['in many events', inPieces(500_000)],
      ['as its last status', (voice) => voice.status('COMPLETED', line())],
      ['without a stream', inPieces(Infinity), { streaming: false }],
      ['with no task', (voice) => voice.answer(line()), { streaming: false, hasTasks: false }],
    ])('from a remote agent, %s', async ([, work, manner]) => {
      const { url, heard } = await startRemote(work, manner);
      const rig = await startEngine({ settings: { ...settings, a2a: [{ name: 'ops', url }] } });
      await expectCapped(rig, ['call_tool', { name: 'ask_ops', arguments: { message: 'Go' } }]);
      expect(heard).toHaveLength(1);
    });

    test('from a script', async () => {
      const rig = await startEngine({ settings });
      const body = "const half = 'x'.repeat(1e7); return `START ${half} needle ${half} END`;";
      writeFiles(rig.home, { 'tools/flood.mjs': script('flood', body) });
      await expect
        .poll(() => rig.belay.inventory.sources())
        .toContainEqual(expect.objectContaining({ kind: 'script', state: 'ready' }));
      await expectCapped(rig, ['call_tool', { name: 'flood', arguments: {} }]);
    });
  },
);

test('when Ollama cuts the prompt, the message names the setting', async () => {
  const { chat, model } = await startEngine({ settings: { provider: 'ollama' } });
  model.script({ text: 'Hm.', usage: { prompt_tokens: 4096 } });
  await chat.turn('a long log line\n'.repeat(2000));
  expect(inWords(chat.all('warning')[0].problem)).toMatch(
    /only 4096 tokens.*OLLAMA_CONTEXT_LENGTH/,
  );
});

describe('a local model that takes over 300 s to begin', () => {
  test("is asked on a socket that allows it, and not through Node's fetch", async () => {
    const limits = [];
    const note = ({ request }) => limits.push(request.timeout);
    subscribe('http.client.request.start', note);
    onTestFinished(() => void unsubscribe('http.client.request.start', note));
    const { chat, model } = await startEngine();
    model.script({ text: 'Here.' });
    await chat.turn('go');
    expect(limits.at(-1)).toBeGreaterThan(300_000);
  });

  test.runIf(WHOLE)('is waited for', { timeout: 400_000 }, async () => {
    const { chat, model } = await startEngine();
    const wait = sleep(310_000);
    model.script({ text: 'Late.', wait });
    await chat.send('go');
    await wait;
    expect(await chat.next('done')).toMatchObject({ reason: 'finished' });
    expect(model.requests).toHaveLength(1);
  });
});

test("a company's own CA is named as the cause, and works once it is given", async () => {
  const { run, home, model } = await cliProject();
  const certificate = makeCertificate(home);
  const env = { BELAY_BASE_URL: `${(await startGateway(model, certificate)).url}/v1` };
  model.script({ text: 'Hi.' });

  const refused = await run(['run', 'hi'], { env });
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/not trusted.*NODE_EXTRA_CA_CERTS/),
  });
  const trusted = await run(['run', 'hi'], {
    env: { ...env, NODE_EXTRA_CA_CERTS: certificate.cert },
  });
  expect(trusted).toMatchObject({ code: 0, stdout: 'Hi.\n' });
});

// Node refuses to start a .cmd file itself. Here a script stands in for Windows's interpreter.
test.skipIf(process.platform === 'win32')('npx as a .cmd file is started through cmd.exe', () => {
  const folder = tempFolder({ 'npx.cmd': '', 'cmd.exe': '#!/bin/sh\nprintf "%s\\n" "$*"\n' });
  fs.chmodSync(join(folder, 'cmd.exe'), 0o755);
  const program = `
    Object.defineProperty(process, 'platform', { value: 'win32' });
    const { Child } = await import('${import.meta.resolve('../../src/engine/programs/child.ts')}');
    const entry = { command: 'npx', args: ['-y', 'a&b'], cwd: process.cwd() };
    new Child(entry, process.env, console.error).process.stdout.pipe(process.stdout);`;
  const env = { PATH: folder, PATHEXT: '.cmd', comspec: join(folder, 'cmd.exe') };
  const args = ['--no-warnings', '--input-type=module', '-e', program];
  const line = execFileSync(process.execPath, args, { cwd: folder, env, encoding: 'utf8' });
  expect(line).toMatch(/\/c .*npx.*"-y" "a&b"/);
});

test('in a remote window, Belay and all that it starts run on the remote side', () => {
  const { extensionKind, browser } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
  expect([extensionKind, browser]).toEqual([['workspace'], undefined]);
});
