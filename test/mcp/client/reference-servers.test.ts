import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../../rigs/folders.ts';
import { node, reference, signal, startClient } from './rig.ts';

const everything = () => startClient({ demo: node(reference('everything')) });

test('server-everything: text, images, structured results, progress and forms', async () => {
  const { call } = await everything();
  expect((await call('echo', { message: '你好' })).message).toBe('Echo: 你好');
  expect((await call('get-tiny-image')).images).toMatchObject([{ mimeType: 'image/png' }]);
  const weather = await call('get-structured-content', { location: 'Chicago' });
  expect(JSON.parse(weather.message)).toHaveProperty('temperature');
  expect((await call('get-resource-links', { count: 1 })).message).toContain('[Link demo://');
  expect(await call('get-sum', { a: 'one', b: 2 })).toMatchObject({ success: false });

  const lines = [];
  await call(
    'trigger-long-running-operation',
    { duration: 1, steps: 4 },
    { output: (text) => lines.push(text) },
  );
  expect(lines[0]).toBe('[1/4]\n');
  const asked = await call(
    'trigger-elicitation-request',
    {},
    { form: async () => ({ name: '李' }) },
  );
  expect(asked.message).toContain('李');
});

test('server-everything: resources and prompts in a message', async () => {
  const { mcp, settled, chat, model } = await everything();
  await settled();
  const expand = (message) => mcp.expand(message, signal);
  const [{ text: mention }] = await mcp.resources();
  expect(await mcp.prompts()).toContainEqual(
    expect.objectContaining({ text: '/demo:args-prompt' }),
  );

  for (const message of [`See ${mention}.`, `(${mention}) ${mention}`, `看${mention}的内容`]) {
    expect(await expand(message)).toEqual([
      { label: mention, text: expect.stringContaining('# ') },
    ]);
  }
  expect((await expand('@demo:demo://resource/dynamic/text/3，好吗'))[0].text).toContain(
    'Resource 3',
  );
  for (const words of ['"New York" NY', 'state=NY city="New York"', 'state=NY New York']) {
    expect(await expand(`/demo:args-prompt ${words}`)).toEqual([
      { label: '/demo:args-prompt', text: expect.stringContaining('New York, NY') },
    ]);
  }
  for (const message of [
    'me@demo:demo://x',
    '@types/node:x',
    '/etc/demo:x',
    '@demo:8080',
    'Run /demo:simple-prompt',
    '@other:a://b',
  ]) {
    expect(await expand(message)).toEqual([]);
  }
  await expect(expand('/demo:args-prompt')).rejects.toThrow('needs "city"');
  await expect(expand('/demo:nope')).rejects.toThrow('It has: simple-prompt');
  expect(await chat.turn('@demo:demo://nowhere')).toMatchObject({
    reason: 'failed',
    problem: { code: 'bad-mention' },
  });
  model.script({ text: 'Hello.' });
  expect(await chat.turn('/demo:args-prompt Oslo')).toMatchObject({ reason: 'finished' });
  expect(JSON.stringify(model.requests.at(-1).messages)).toContain('weather in Oslo');
});

test("server-filesystem: it works beside Belay's own file tools", async () => {
  const folder = tempFolder({ '说明.txt': 'one\ntwo', 'a.png': 'AAA' });
  const { call, tools } = await startClient({ fs: node(reference('filesystem'), folder) });
  const risks = Object.fromEntries((await tools()).map(({ name, risk }) => [name, risk]));
  expect(risks).toMatchObject({ read_text_file: 'safe', fs_write_file: 'medium' });
  expect(await call('read_text_file', { path: join(folder, '说明.txt') })).toEqual({
    success: true,
    message: 'one\ntwo',
  });
  expect(await call('read_media_file', { path: join(folder, 'a.png') })).toMatchObject({
    message: '[Image 1]',
    images: [{ base64: btoa('AAA') }],
  });
  await call('fs_write_file', { path: join(folder, 'new.txt'), content: 'new' });
  expect(readFileSync(join(folder, 'new.txt'), 'utf8')).toBe('new');
});
