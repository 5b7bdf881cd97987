// The engine rig puts a recorder in place of the shell, so no command here can run.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { command, edit, read, startEngine, toolMessages } from '../../rigs/engine.ts';

const DONE = { text: 'Done.' };

async function askedAbout(text, options) {
  const engine = await startEngine(options);
  engine.model.script({ calls: [command(text)] }, DONE);
  await engine.chat.send('go');
  return { ...engine, approval: await engine.chat.next('approval') };
}

test('diagnostics run unasked, and a catastrophe is refused without a question', async () => {
  const { chat, model, commands } = await startEngine({ settings: { safety: 'permissive' } });
  model.script({ calls: [command('df -h'), command('rm -rf /')] }, DONE);
  await chat.turn('go');
  expect(commands).toEqual(['df -h']);
  expect(chat.all('approval')).toEqual([]);
  expect(toolMessages(model)[1]).toContain('Refused');
});

test('a critical call runs only when it is confirmed', async () => {
  const { chat, approval, commands } = await askedAbout('reboot');
  await chat.answer(approval, { approved: true, allow: 'workspace' });
  expect(chat.all('answer')).toEqual([]);
  await chat.answer(approval, { approved: true, confirmed: true });
  await chat.next('done');
  expect(commands).toEqual(['reboot']);
});

describe('an edited command', () => {
  test('runs in place of the model’s, which is told', async () => {
    const { chat, approval, commands, model } = await askedAbout('npm test');
    await chat.answer(approval, { approved: true }, 'pnpm test');
    await chat.next('done');
    expect(commands).toEqual(['pnpm test']);
    expect(toolMessages(model)[0]).toContain('changed the command to: pnpm test');
  });

  test('is refused if it is a catastrophe', async () => {
    const { chat, approval, commands } = await askedAbout('rm -rf build');
    await chat.answer(approval, { approved: true, confirmed: true }, 'rm -rf / build');
    expect(await chat.next('result')).toMatchObject({ cut: 'refused' });
    expect(commands).toEqual([]);
  });

  test('asks again if it has become dangerous', async () => {
    const { chat, approval, commands } = await askedAbout('npm test');
    await chat.answer(approval, { approved: true, confirmed: true }, 'npm test && reboot');
    expect((await chat.next('approval')).rating.level).toBe('critical');
    expect(commands).toEqual([]);
  });

  test('keeps a secret that the user typed out of the log', async () => {
    const key = ['key', 'of', 'the', 'user'].join('-');
    const { chat, approval, commands } = await askedAbout('deploy', { apiKey: async () => key });
    await chat.answer(approval, { approved: true }, `deploy ${key}`);
    await chat.next('done');
    expect(commands).toEqual([`deploy ${key}`]);
    expect(JSON.stringify(chat.events)).not.toContain(key);
  });
});

describe('"always allow"', () => {
  async function asksIn(chat, model) {
    model.script({ calls: [command('npm test -- other')] }, DONE);
    await chat.send(`again ${chat.events.length}`);
    const { decision } = await chat.next('rated');
    if (decision === 'ask') await chat.answer(await chat.next('approval'));
    await chat.next('done');
    return decision === 'ask';
  }

  test.each([
    ['conversation', true],
    ['workspace', false],
  ])('for the %s holds there, until it is revoked', async (allow, asksElsewhere) => {
    const { chat, approval, model, belay, open, openWindow, home } = await askedAbout('npm test');
    await chat.answer(approval, { approved: true, allow });
    await chat.next('done');
    expect(await asksIn(chat, model)).toBe(false);
    expect(await asksIn(await open(), model)).toBe(asksElsewhere);
    expect(
      await asksIn(await (await openWindow({ folders: () => [join(home, '..')] })).open(), model),
    ).toBe(true);

    const [rule] = await belay.standingRules();
    expect(rule.pattern).toBe('npm test *');
    await (await openWindow()).belay.revokeRule(rule.id);
    expect(await asksIn(chat, model)).toBe(true);
  });

  test('cannot be had for a high risk', async () => {
    const { chat, approval, belay } = await askedAbout('rm -rf build');
    await chat.answer(approval, { approved: true, allow: 'workspace' });
    await chat.next('done');
    expect(await belay.standingRules()).toEqual([]);
  });
});

test('a rejection counts even if the window that takes it would not have asked', async () => {
  const { belay, chat, openWindow, model, commands } = await askedAbout('npm test');
  await belay.close();
  const other = await (await openWindow({ flags: { safety: 'permissive' } })).open(chat.id);
  await other.answer(await other.next('approval'), { approved: false });
  await other.next('done');
  expect(commands).toEqual([]);
  expect(toolMessages(model)[0]).toContain('rejected');
});

describe('for files', () => {
  const files = { 'src/a': 'one', 'docs/b': 'one' };
  const decisions = async (calls, options) => {
    const { chat, model, conversations } = await startEngine({ files, ...options });
    await conversations.follow(
      chat.id,
      (event) => event.type === 'approval' && chat.answer(event, { approved: false }),
    );
    model.script({ calls }, DONE);
    await chat.turn('go');
    return chat.all('rated').map(({ decision }) => decision);
  };
  const calls = [
    read('src/a'),
    read('/etc/hosts'),
    edit('src/a', 'one', 'two'),
    ['write_file', { path: 'docs/c', content: 'x' }],
  ];

  test.each([
    [{ settings: { safety: 'strict' } }, ['run', 'ask', 'ask', 'ask']],
    [{ settings: { safety: 'balanced' } }, ['run', 'run', 'ask', 'ask']],
    [{ settings: { safety: 'permissive' } }, ['run', 'run', 'run', 'run']],
    [
      { settings: { safety: 'permissive' }, restricted: () => true },
      ['run', 'run', 'refuse', 'refuse'],
    ],
    [{ settings: { permissions: { allow: ['edit_file src/**'] } } }, ['run', 'run', 'run', 'ask']],
    [
      { settings: { permissions: { deny: ['edit_file DOCS/**'] } } },
      ['run', 'run', 'ask', 'refuse'],
    ],
    [{ settings: { write: { allow: ['src/**'] } } }, ['run', 'run', 'ask', 'refuse']],
  ])('%j gives %j', async (options, expected) => {
    expect(await decisions(calls, options)).toEqual(expected);
  });
});

test('commands inherit neither the key nor the variable that the config names', async () => {
  vi.stubEnv('TEAM_KEY', 'the-team-key');
  vi.stubEnv('SAME_KEY', 'the-team-key');
  vi.stubEnv('ORDINARY', 'kept');
  onTestFinished(() => vi.unstubAllEnvs());
  const { chat, model, folder, openWindow } = await startEngine({
    settings: {
      apiKey: '${TEAM_KEY}',
      safety: 'permissive',
      permissions: { allow: ['env > env.txt'] },
    },
    rules: { apiKey: 'the-team-key' },
  });
  const realShell = await openWindow({ tools: undefined });
  model.script({ calls: [command('env > env.txt')] }, DONE);
  await realShell.conversations.send(chat.id, 'go');
  await chat.next('done');
  const variables = readFileSync(join(folder, 'env.txt'), 'utf8');
  expect(variables).toContain('ORDINARY=kept');
  expect(variables).not.toContain('the-team-key');
});
