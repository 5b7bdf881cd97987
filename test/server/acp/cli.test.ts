import { Readable, Writable } from 'node:stream';
import { ndJsonStream } from '@agentclientprotocol/sdk';
import { expect, test } from 'vitest';
import { cliProject } from '../../rigs/cli.ts';
import { never } from '../../rigs/engine.ts';
import { connectEditor } from './rig.ts';

test('belay acp prints only the protocol, and ends cleanly with its input', async () => {
  const files = { 'a.txt': 'needle', '.belay/config.json': '{"colour": 1}' };
  const { model, folder, home, start, run } = await cliProject(files);
  const { child, ended, prints } = start(['acp'], { input: null, cwd: home });
  const output = Readable.toWeb(child.stdout).pipeThrough(new TextEncoderStream());
  const editor = await connectEditor(ndJsonStream(Writable.toWeb(child.stdin), output));
  expect(editor.greeting).toMatchObject({ protocolVersion: 1, agentInfo: { name: 'belay' } });

  const session = await editor.open(folder);
  model.script({ calls: [['search_files', { pattern: 'needle' }]] }, { text: '找到了' });
  expect(await session.prompt('Find it')).toBe('end_turn');
  expect(editor.cards()[0].content[0].content.text).toContain('a.txt');

  model.script({ text: 'Still going', hold: never });
  session.prompt('Go on').catch(() => {});
  await prints('Still going');
  child.stdin.end();
  const { code, stderr, events } = await ended;
  expect(code).toBe(0);
  expect(events().filter(({ jsonrpc }) => jsonrpc !== '2.0')).toEqual([]);
  expect(stderr).toMatch(/^[^\n]*"colour" is not a setting[^\n]*\n$/);
  expect((await run(['history'])).stdout).toContain('Find it');
});
