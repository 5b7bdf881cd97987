// `belay run` has a real shell, so the model here asks for harmless commands only.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cliProject } from '../rigs/cli.ts';
import { command } from '../rigs/engine.ts';

describe('belay risk', () => {
  test('answers line for line, whatever the lines hold', async () => {
    const { run } = await cliProject();
    const lines = ['df -h', 'echo x > app.conf', 'rm -rf /', 'ls '.repeat(400_000)].map((text) =>
      JSON.stringify({ command: text }),
    );
    const { code, events } = await run(['risk', '--json'], {
      input: `\uFEFF${[...lines, '', 'not json'].join('\r\n')}`,
    });
    expect(events()).toMatchObject([
      { level: 'safe', decision: 'run' },
      { decision: 'ask', reason: expect.stringContaining('> app.conf') },
      { level: 'refused', decision: 'refuse' },
      { decision: 'refuse', reason: expect.stringContaining('131072') },
      { error: expect.stringContaining('Line 6') },
    ]);
    expect(code).toBe(2);
  });

  test('takes one command, and the options of a run', async () => {
    const { run } = await cliProject();
    expect((await run(['risk', '--allow', 'npm *', 'npm test'])).stdout).toMatch(
      /^run \(medium\): .*"npm \*" allows/,
    );
    expect(await run(['risk', '--safety', 'loose', 'ls'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('safety'),
    });
  });
});

test('--allow lets one run go unattended, and belay audit shows on whose word', async () => {
  const { model, folder, run } = await cliProject();
  model.script({ calls: [command('touch 一'), command('mkdir two')] }, { text: 'Done.' });
  expect((await run(['run', '--allow', 'touch *', 'go'])).code).toBe(3);
  expect(['一', 'two'].map((name) => existsSync(join(folder, name)))).toEqual([true, false]);

  expect((await run(['audit', '--json'])).events()).toMatchObject([
    { target: 'touch 一', decidedBy: 'rule', rule: 'touch *', outcome: 'succeeded' },
    { target: 'mkdir two', decidedBy: 'nobody', outcome: 'rejected' },
  ]);
  expect((await run(['audit', '--csv', 'mkdir'])).stdout.trim().split('\r\n')).toHaveLength(2);
  expect((await run(['audit', '--since', '01/02/2027'])).code).toBe(2);
});

test('a project’s settings count after belay trust, or for one run with --trust', async () => {
  const { run } = await cliProject({
    '.belay/config.json': '{"permissions": {"allow": ["make"]}}',
  });
  const decision = async (...flags) =>
    (await run(['risk', '--json', ...flags, 'make'])).events()[0].decision;
  expect([await decision('--trust'), await decision()]).toEqual(['run', 'ask']);
  expect((await run(['trust'])).stdout).toContain('permissions.allow = ["make"]');
  expect(await decision()).toBe('run');
  await run(['trust', '--revoke']);
  expect(await decision()).toBe('ask');
});

test.runIf(process.platform === 'linux')(
  'on a terminal, a command can be edited or always allowed',
  async () => {
    const { model, folder, run, startOnTerminal } = await cliProject();
    model.script(
      { calls: [command('mkdir one'), command('touch two'), command('touch three')] },
      { text: 'Done.' },
    );
    const cli = startOnTerminal(['run', 'go']);
    await cli.answer('  mkdir one', 'e');
    await cli.answer('$ ', '-more', 'mkdir one');
    await cli.answer('  touch two', 'w');
    expect((await cli.ended).code).toBe(0);
    expect(['one', 'one-more', 'three'].map((name) => existsSync(join(folder, name)))).toEqual([
      false,
      true,
      true,
    ]);

    const [, id] = /^(\w+) +allow +touch \*/m.exec((await run(['permissions'])).stdout);
    expect((await run(['permissions', '--revoke', id])).stdout).toBe('Safety: balanced\n');
  },
);
