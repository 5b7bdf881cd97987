import { expect, test } from 'vitest';
import { tempFolder } from '../../rigs/folders.ts';
import { startServer, stdioPeer } from '../../rigs/mcp-peer.ts';

const PAGES = { 'guide/fans.md': '# Fans\n\n## Noise\n\nOil the bearing.\n' };

test('a 1.x client searches, reads and lists', async () => {
  const { tools, call, stderr } = await stdioPeer(['knowledge', '.'], { cwd: tempFolder(PAGES) });
  expect(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual([
    ['search_documentation', true],
    ['get_page_content', true],
    ['list_pages', true],
  ]);
  expect(await call('search_documentation', { query: 'bearings' })).toMatchObject({
    text: '1. guide/fans.md#noise (Fans > Noise)\nOil the bearing.',
    structuredContent: { results: [{ path: 'guide/fans.md', heading: 'Fans > Noise' }] },
  });
  const section = await call('get_page_content', { path: 'guide/fans.md#noise' });
  expect(section.text).toBe('## Noise\n\nOil the bearing.\n');
  expect((await call('list_pages')).text).toBe('guide/fans.md: Fans');
  expect(stderr()).toBe('');
});

test('it says when there is more, nothing, or a mistake', async () => {
  const { call } = await stdioPeer(['knowledge', tempFolder({ 'a.md': 'line\n'.repeat(3000) })]);
  expect((await call('get_page_content', { path: 'a.md' })).text).toMatch(/offset 12000\.]$/);
  expect((await call('search_documentation', { query: 'zebra' })).text).toMatch(/^Nothing/);
  expect(await call('search_documentation', { query: ' ' })).toMatchObject({ isError: true });
  expect(await call('get_page_content', { path: 'b.md' })).toMatchObject({
    isError: true,
    text: expect.stringContaining('There is no page "b.md"'),
  });
});

test('a missing folder is named', async () => {
  const { ended } = startServer(['knowledge', 'nowhere'], { cwd: tempFolder() });
  expect(await ended).toMatchObject({ code: 2, stderr: expect.stringContaining('"nowhere"') });
});
