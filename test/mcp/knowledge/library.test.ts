import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Library } from '../../../src/mcp/knowledge/library.ts';
import { listPages, readPage } from '../../../src/mcp/knowledge/reading.ts';
import { tempFolder, writeFiles } from '../../rigs/folders.ts';

function open(files, root = tempFolder(files)) {
  const library = new Library(root);
  onTestFinished(() => library.close());
  const search = (query, limit = 5) => library.search(query, limit);
  return {
    root,
    search,
    paths: async (query, limit) => (await search(query, limit)).map(({ path }) => path),
    read: async (...args) => readPage(await library.pages(), ...args),
    list: async (...args) => listPages(await library.pages(), ...args),
    all: async () => [...(await library.pages()).keys()].sort(),
  };
}

const soon = (read) => expect.poll(read, { timeout: 20_000, interval: 20 });

const ALARMS = `---
title: 告警手册
tags: [oncall]
---

# Alarms

## 电池过热 <Badge text="新" /> {#battery-hot}

::: warning
电池温度超过六十度时，系统会自动停机，请[检查风扇](./fans.md)是否正常运转。
:::

\`\`\`sh
# not a heading
\`\`\`

Grid loss
---------

The inverter islands itself.
`;

describe('pages', () => {
  const gbk = (text) => iconv.encode(text, 'gbk');
  test.each([
    ['plain', (text) => text],
    ['BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['CR', (text) => text.replaceAll('\n', '\r')],
    ['GBK', gbk],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ])('a page saved as %s gives its section, anchor and excerpt', async (_, save) => {
    const { search, read } = open({ '运维 文档/告警 #1.MD': save(ALARMS) });
    expect((await search('电池太热怎么办'))[0]).toEqual({
      path: '运维 文档/告警 #1.MD',
      heading: '告警手册 > Alarms > 电池过热',
      anchor: 'battery-hot',
      excerpt:
        'warning 电池温度超过六十度时，系统会自动停机，请检查风扇是否正常运转。 # not a heading',
    });
    expect((await search('islanding'))[0].heading).toBe('告警手册 > Alarms > Grid loss');
    expect(await search('oncall')).toHaveLength(1);
    expect((await read('运维 文档/告警 #1.MD')).content).toBe(ALARMS);
  });

  test('odd pages are served too', async () => {
    const { list, paths } = open({
      'empty.md': '',
      'broken.md': '---\ntitle: Kept\nbad: [\n---\nplum',
      'deep.md': `${'>'.repeat(20_000)} quince`,
      'home.md': '---\nhero:\n  tagline: Fresh figs\n---\n',
      'rule.md': '---\n\n# Ruled\n\npear\n\n---\n\nmore',
    });
    const titles = (await list()).pages.map(({ title }) => title);
    expect(titles).toEqual(['Kept', 'deep', 'empty', 'home', 'Ruled']);
    const found = await Promise.all(['plum', 'quince', 'fig', 'pear'].map((word) => paths(word)));
    expect(found).toEqual([['broken.md'], ['deep.md'], ['home.md'], ['rule.md']]);
  });

  test('headings are found all through a long page, and none inside its code', async () => {
    const step = (at) => `## Step ${at}\n\n~~~\n\n# code\n\n~~~\n\n- x${at}\n\n`;
    const { search } = open({ 'a.md': Array.from({ length: 3000 }, (_, at) => step(at)).join('') });
    for (const at of [0, 1234, 2999]) {
      expect(await search(`x${at}`)).toMatchObject([{ anchor: `step-${at}` }]);
    }
    const headings = (await search('code', 20)).map(({ heading }) => heading);
    expect(headings.join()).not.toContain('code');
  });

  test('includes are filled in: whole, by lines, by region and by heading', async () => {
    const { read } = open({
      'docs/guide/a.md': [
        '<!--@include: ./one.md-->',
        '<!-- @include: @/parts/two.md{2,2} -->',
        '<!--@include: ../parts/two.md#mid-->',
        '<!--@include: ../parts/two.md#deep-->',
      ].join('|'),
      'docs/guide/one.md': '---\ntitle: One\n---\none <!--@include: ./a.md-->',
      'docs/parts/two.md':
        'a\nb\n<!-- #region mid -->\nc\n<!-- #endregion mid -->\n## Deep\nd\n### Sub\ne\n## Next\nf',
    });
    const { content } = await read('docs/guide/a.md');
    expect(content).toBe('one <!--@include: ./a.md-->|b|c|d\n### Sub\ne');
  });

  test('includes that multiply are cut short', async () => {
    const level = (at) => [`${at}.md`, `<!--@include: ./${at + 1}.md-->\n`.repeat(50)];
    const { all } = open(Object.fromEntries([0, 1, 2, 3, 4, 5, 6, 7].map(level)));
    expect(await all()).toHaveLength(8);
  });
});

describe('search', () => {
  test('the excerpt is around the match', async () => {
    const padding = 'Nothing happens here. '.repeat(100);
    const { search } = open({ 'a.md': `# A\n${padding}The quince is ripe. ${padding}` });
    const [{ excerpt }] = await search('quince');
    expect(excerpt).toMatch(/^….*The quince is ripe\..*…$/);
    expect(excerpt.length).toBeLessThan(330);
  });

  test('every page has its turn before one has a second', async () => {
    const { paths } = open({ 'a.md': '# Plum\nplum\n## Plum\nplum\n## Plum', 'b.md': 'A plum' });
    expect(await paths('plum', 3)).toEqual(['a.md', 'b.md', 'a.md']);
  });

  test.each([
    ['en/modbus.md', 'zh/modbus.md'],
    ['docs/modbus.md', 'docs/zh-CN/modbus.md'],
    ['README.md', 'README_CN.md'],
  ])("of %s and %s, only the asker's is given", async (english, chinese) => {
    const { paths } = open({ [english]: 'Modbus timeouts and more', [chinese]: 'Modbus 超时' });
    expect(await paths('modbus')).toEqual([english]);
    expect(await paths('modbus 怎么用')).toEqual([chinese]);
  });

  test('a Chinese page that is mostly code still counts as Chinese', async () => {
    const code = `~~~\n${'modbus.connect();\n'.repeat(300)}~~~\n`;
    const { paths } = open({ 'en/a.md': `Modbus\n\n${code}`, 'zh/a.md': `示例\n\n${code}` });
    expect(await paths('modbus 怎么用')).toEqual(['zh/a.md']);
  });

  test('a page in the other language is given when it has no translation', async () => {
    const { paths } = open({ 'en/firmware.md': 'Firmware upgrades', 'zh/fans.md': '风扇' });
    expect(await paths('怎么升级固件')).toEqual(['en/firmware.md']);
  });

  test('folders that only look like languages hide no page', async () => {
    const { paths } = open({ 'cn/vpn.md': 'VPN in Beijing', 'de/vpn.md': 'VPN in Berlin' });
    expect((await paths('vpn')).sort()).toEqual(['cn/vpn.md', 'de/vpn.md']);
  });
});

describe('reading', () => {
  test.each(['/guide/告警', 'Guide\\告警.MD', './guide/%E5%91%8A%E8%AD%A6.html'])(
    '%s names a page',
    async (path) => {
      const { read } = open({ 'docs/guide/告警.md': ALARMS });
      expect((await read(path)).path).toBe('docs/guide/告警.md');
      expect((await read(`${path}#grid-loss`)).content).toMatch(/^Grid loss/);
    },
  );

  test('a path, section or offset that does not fit says why', async () => {
    const { read } = open({ 'en/a.md': 'a', 'zh/a.md': 'a' });
    await expect(read('a')).rejects.toThrow('en/a.md, zh/a.md');
    await expect(read('en/a.md#b')).rejects.toThrow('has no section "b"');
    await expect(read('en/a.md', 9)).rejects.toThrow('has only 1 characters');
  });

  test.each(['line\n', 'a😀'])('a long page of %j comes in whole pieces', async (unit) => {
    const text = `xx${unit.repeat(10_000)}`;
    const { read } = open({ 'a.md': text });
    const pieces = [await read('a.md')];
    while (pieces.at(-1).nextOffset) pieces.push(await read('a.md', pieces.at(-1).nextOffset));
    expect(pieces.length).toBeGreaterThan(2);
    expect(pieces.map(({ content }) => content.toWellFormed()).join('')).toBe(text);
  });

  test('the list is paged, and can be kept to a folder', async () => {
    const many = Array.from({ length: 250 }, (_, at) => [`many/${at}.md`, '']);
    const { list } = open({ ...Object.fromEntries(many), 'man/a.md': '# A' });
    expect(await list()).toMatchObject({ total: 251, nextOffset: 200 });
    expect((await list('', 200)).pages).toHaveLength(51);
    expect(await list('man/')).toEqual({ pages: [{ path: 'man/a.md', title: 'A' }], total: 1 });
  });
});

test('nothing outside, hidden or other than Markdown is served', async () => {
  const denied = ['../out.md', '.hidden.md', '.vitepress/a.md', 'node_modules/a/a.md', 'keys.txt'];
  const parent = tempFolder({ 'elsewhere/a.md': 'quince' });
  const root = join(parent, 'docs');
  writeFiles(root, Object.fromEntries(denied.map((path) => [path, 'quince'])));
  symlinkSync('../out.md', join(root, 'link.md'));
  symlinkSync('keys.txt', join(root, 'keys-link.md'));
  symlinkSync('../elsewhere', join(root, 'linked'));
  denied.push('link.md', 'keys-link.md', 'linked/a.md', join(parent, 'out.md'), '@/../out.md');
  writeFiles(root, { 'page.md': denied.map((path) => `<!--@include: ${path}-->`).join('\n') });

  const { all, paths, read } = open({}, root);
  expect(await all()).toEqual(['page.md']);
  for (const path of denied) await expect(read(path)).rejects.toThrow('There is no page');

  symlinkSync('../elsewhere', join(root, 'later'));
  writeFiles(root, { '.later.md': 'quince', 'last.md': '' });
  await soon(all).toEqual(['last.md', 'page.md']);
  expect(await paths('quince')).toEqual([]);
});

test('a page that is too large or not text is left out, with the reason', async () => {
  const log = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  const { all } = open({ 'big.md': 'a'.repeat(5_000_001), 'binary.md': 'a\0b', 'ok.md': '' });
  expect(await all()).toEqual(['ok.md']);
  expect(log.mock.calls.join()).toMatch(/big\.md.*larger than 5 MB.*binary\.md.*not text/);
});

describe('changes on disk', () => {
  test('pages and folders that are saved, renamed and deleted', async () => {
    const { root, paths, all } = open({ 'a.md': 'plum' });
    expect(await paths('plum')).toEqual(['a.md']);

    writeFiles(root, { 'a.md.tmp': 'fig', 'new/deep/b.md': 'pear' });
    renameSync(join(root, 'a.md.tmp'), join(root, 'a.md'));
    await soon(() => paths('pear')).toEqual(['new/deep/b.md']);
    await soon(() => paths('fig')).toEqual(['a.md']);
    expect(await paths('plum')).toEqual([]);

    renameSync(join(root, 'new'), join(root, 'moved'));
    await soon(all).toEqual(['a.md', 'moved/deep/b.md']);
    writeFileSync(join(root, 'moved/deep/b.md'), 'quince');
    await soon(() => paths('quince')).toEqual(['moved/deep/b.md']);

    rmSync(join(root, 'moved'), { recursive: true });
    rmSync(join(root, 'a.md'));
    await soon(all).toEqual([]);
  });

  test('a page follows what it includes', async () => {
    const { root, paths } = open({ 'a.md': '<!--@include: ./part.md-->' });
    expect(await paths('plum')).toEqual([]);
    writeFiles(root, { 'part.md': 'plum' });
    await soon(() => paths('plum')).toContain('a.md');
    rmSync(join(root, 'part.md'));
    await soon(() => paths('plum')).toEqual([]);
  });

  test('the whole folder is deleted and written anew', async () => {
    const { root, all } = open({ 'sub/a.md': '' });
    await all();
    rmSync(root, { recursive: true });
    await soon(all).toEqual([]);
    mkdirSync(root);
    writeFiles(root, { 'sub/b.md': '' });
    await soon(all).toEqual(['sub/b.md']);
    writeFiles(root, { 'sub/c.md': '' });
    await soon(all).toEqual(['sub/b.md', 'sub/c.md']);
  });
});
