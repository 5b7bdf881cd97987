// What must not be lost, laid open or got round when an agent works by itself.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  ask,
  editing,
  finish,
  permit,
  PICKED,
  report,
  running,
  say,
  startWithAgent,
} from '../../rigs/agents.ts';
import { script } from '../sources/scripts/rig.ts';

const PASSWORD = 'Tr0ub4dor-and-3';
const CONFIG = `port: 80\npassword: ${PASSWORD}\n`;
const PERMISSIVE = { safety: 'permissive' };

test('a secret that it repeats, even in pieces, reaches neither the log nor the model', async () => {
  const { agent, chat, model } = await startWithAgent();
  const inPieces = (kind) =>
    ['It has pass', 'word=Tr0ub', '4dor-and-3'].map((piece) => ({ ...say(piece, kind), sleep: 5 }));
  agent.script([...inPieces('agent_thought_chunk'), ...inPieces(), report('a'), finish('a')]);
  await chat.turn('go', PICKED);
  model.script({ text: 'Seen.' });
  await chat.turn('and you?', { choice: {} });
  expect(JSON.stringify([chat.events, model.requests])).not.toMatch(/Tr0ub|4dor/);
  expect(model.requests[0].messages.at(-2).content).toMatch(/^It has password=\[secret:\w+\]\s*$/);
});

test('masks get their values back, though its diff shows none and a formatter has run', async () => {
  const rig = await startWithAgent({ files: { 'app.yml': CONFIG }, settings: PERMISSIVE });
  const { agent, chat, path, text, belay } = rig;
  const file = path('app.yml');
  const seen = belay.secrets.mask(CONFIG);
  agent.script([
    permit('a', editing(file, 'port: 80', 'port: 81')),
    ask('fs/write_text_file', { path: file, content: seen.replace('80', '81') }),
    finish('a'),
    permit('b', editing(file, 'port: 81', 'port: 82')),
    { write: [file, `---\n${seen.replace('80', '82')}`] },
    finish('b'),
  ]);
  await chat.turn('go', PICKED);
  expect(text('app.yml')).toBe(`---\n${CONFIG.replace('80', '82')}`);
  expect(chat.all('result').map(({ success }) => success)).toEqual([true, true]);
});

test('a GBK file that it has misread is not edited, and what it has recoded comes back', async () => {
  const files = { 'bom.txt': '\uFEFFone\r\n' };
  const { agent, chat, path, text, belay } = await startWithAgent({ files, settings: PERMISSIVE });
  const file = path('gbk.txt');
  const bytes = Buffer.from('\xc4\xe3\xba\xc3\xca\xc0\xbd\xe7\r\nport 80\r\n', 'latin1');
  const misread = bytes.toString().replace('80', '81');
  writeFileSync(file, bytes);
  agent.script([
    permit('a', editing(file, null, misread)),
    permit('b', editing(file, '80', '81')),
    { write: [file, misread] },
    finish('b'),
    permit('c', editing('bom.txt', 'one', 'two')),
    { write: [path('bom.txt'), 'two\n'] },
    finish('c'),
    say('Done.'),
  ]);
  const done = await chat.turn('go', PICKED);
  expect(chat.all('result')[0].message).toContain('is in GBK. scripted takes it for UTF-8');
  await belay.undo(chat.id, { turn: done.seq });
  expect([readFileSync(file), text('bom.txt')]).toEqual([bytes, files['bom.txt']]);
});

test('deny rules hold however a request is put, and two folders are unclear', async () => {
  const deny = ['npm publish', 'fetch_url intranet.example', 'delete_file kept.txt'];
  const { agent, chat } = await startWithAgent({
    files: { 'kept.txt': 'kept\n' },
    settings: { ...PERMISSIVE, permissions: { deny } },
  });
  const cases = [
    [running(['bash', '-lc', 'npm publish']), 'refuse'],
    [{ kind: 'fetch', rawInput: { url: 'https://intranet.example/a' } }, 'refuse'],
    [{ kind: 'delete', rawInput: { paths: ['kept.txt'] } }, 'refuse'],
    [editing('kept.txt', 'kept\n', ''), 'refuse'],
    [running('cat shadow', { workdir: '.', dir_path: '/etc' }), 'ask'],
  ];
  agent.script(cases.map(([call], id) => permit(`${id}`, call)));
  await chat.send('go', PICKED);
  await chat.next('approval');
  expect(chat.all('rated').map(({ decision }) => decision)).toEqual(cases.map(([, is]) => is));
});

test('what it completes after Belay has refused to do it is shown as unchecked', async () => {
  const settings = { permissions: { deny: ['make'] } };
  const { agent, chat } = await startWithAgent({ settings });
  agent.script([
    report('a', running('make')),
    ask('terminal/create', { command: 'make' }),
    finish('a'),
  ]);
  await chat.turn('go', PICKED);
  expect(chat.all('unchecked')).toMatchObject([{ target: 'make' }]);
});

test('an edit of what a script tool loads is rated as code', async () => {
  const files = {
    '.belay/tools/greet.mjs': `import '../../shared.mjs'; ${script('greet')}`,
    'shared.mjs': '// One\n',
  };
  const { agent, chat, belay } = await startWithAgent({ files, trustProject: true });
  const states = async () => (await belay.inventory.sources()).map(({ state }) => state);
  await expect.poll(states, { timeout: 20_000 }).not.toContain('starting');
  agent.script([permit('a', editing('shared.mjs', 'One', 'Two'))]);
  await chat.send('go', PICKED);
  expect((await chat.next('approval')).rating.reason.code).toBe('script-code');
});
