import { execFileSync } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { afterEach, expect, test, vi } from 'vitest';
import { MAX_RESULT_BYTES } from '../../../../src/engine/tools/tool.ts';
import { tempFolder } from '../../../rigs/folders.ts';
import { workspace } from '../workspace.ts';

afterEach(() => vi.unstubAllEnvs());

function finder(files, overrides) {
  const space = workspace(files, overrides);
  const lines = async (name, args) => (await space.call(name, args)).message.split('\n');
  return {
    ...space,
    list: (args = {}) => lines('list_files', args),
    search: (pattern, args) => lines('search_files', { pattern, ...args }),
  };
}

const filled = (names, content = 'needle\n') => Object.fromEntries(names.map((n) => [n, content]));

test('a b/中文.ts is found, by any way of naming it', async () => {
  const { list, search } = finder({ 'a b/中文.ts': 'x\r\nconst 总价 = 1;\r\n' });
  for (const path of [undefined, '', './', 'a b', 'a b/', 'a b/中文.ts']) {
    expect(await list({ path })).toEqual(['a b/中文.ts']);
    expect(await search('总价.*;$', { path })).toEqual(['a b/中文.ts:2:const 总价 = 1;']);
  }
});

test.each([[[]], [['.git/HEAD']]])(
  'ignore files hold beside %j, whatever the glob',
  async (git) => {
    const { list, search } = finder({
      '.gitignore': 'dist/\n/src/made.ts\n',
      ...filled(['.github/ci.yml', 'src/a.ts', 'src/made.ts', 'dist/a.ts', ...git]),
    });
    expect(await list()).toEqual(['.github/ci.yml', '.gitignore', 'src/a.ts']);
    expect(await list({ path: 'src' })).toEqual(['src/a.ts']);
    for (const glob of ['*.ts', '**/*.{ts,tsx}', 'src/**', './src/*.ts', '!*.yml']) {
      expect(await search('needle', { glob })).toEqual(['src/a.ts:1:needle']);
    }
    expect(await list({ path: 'src', glob: 'src/*.ts' })).toEqual(['src/a.ts']);
    expect(await list({ path: 'dist' })).toEqual(['dist/a.ts']);
  },
);

test('a .gitignore above the repository hides nothing', async () => {
  const files = { '.gitignore': '*\n', ...filled(['app/.git/HEAD', 'app/a.ts']) };
  const { list } = finder(files, (root) => ({ folders: [join(root, 'app')] }));
  expect(await list()).toEqual(['a.ts']);
});

test("neither a pattern, a path nor the user's config acts as a flag", async () => {
  vi.stubEnv('RIPGREP_CONFIG_PATH', join(tempFolder({ rc: '--invert-match\n' }), 'rc'));
  const { search } = finder({ '--files': '--version\n', '-': '--version\n' });
  expect(await search('--version', { path: '--files' })).toEqual(['--files:1:--version']);
  expect(await search('--version', { path: '-' })).toEqual(['-:1:--version']);
});

test('a search of the workspace does not follow links out of it', async () => {
  const outside = tempFolder(filled(['secret']));
  const { search, at } = finder({ a: '' });
  symlinkSync(outside, at('folder'));
  symlinkSync(join(outside, 'secret'), at('file'));
  expect((await search('needle'))[0]).toMatch(/^No matches/);
});

test('a long list shows the top of the tree and says where the rest is', async () => {
  const deep = Array.from({ length: 400 }, (_, n) => `a/deep/${n}.ts`);
  const lines = await finder(filled([...deep, 'z.md'])).list();
  expect(lines.slice(-3)).toEqual(['z.md', expect.stringContaining('300 of 401'), 'a/ (101)']);
});

test('many matches and long lines are capped, and counted', async () => {
  const line = `needle${'文'.repeat(1000)}\n`;
  const { search } = finder({ b: line.repeat(150), a: 'needle\n', many: 'hay\n'.repeat(50_000) });
  const lines = await search('needle');
  expect(lines[0]).toBe('a:1:needle');
  expect(lines.at(-1)).toContain('of 151 matches in 2 files');
  expect(Buffer.byteLength(lines.join('\n'))).toBeLessThan(MAX_RESULT_BYTES);
  expect((await search('hay')).at(-1)).toContain('100 of over 10000 matches');
});

test('Chinese is found in UTF-8, UTF-16 and GBK files of one project', async () => {
  const saved = (name) => iconv.encode('// 计算总价\n', name);
  const { search } = finder({ a: saved('utf8'), b: saved('utf16'), c: saved('gbk') });
  expect(await search('总价')).toEqual(['a', 'b', 'c'].map((name) => `${name}:1:// 计算总价`));
});

test.each(['总价', '(?i)X|总价', '计算中*总价', '[总单]价', '(总价)+', '总价$'])(
  'the pattern %s finds GBK beside UTF-8, also far into a line',
  async (pattern) => {
    const gbk = (text) => iconv.encode(`${text}计算总价\r\n`, 'gbk');
    const files = { 'a/utf8': '计算总价\n', 'a/gbk': gbk(''), 'a/long': gbk('.'.repeat(400)) };
    const { search } = finder({ ...files, '.env': gbk(''), other: iconv.encode('别的', 'gbk') });
    for (const path of [undefined, 'a']) {
      expect(await search(pattern, { path })).toEqual([
        'a/gbk:1:计算总价',
        expect.stringMatching(/^a\/long:1:\.{200}/),
        'a/utf8:1:计算总价',
      ]);
    }
  },
);

test.each([
  '户',
  '用.名',
  '，',
  '[一-龥]',
  '\\p{Han}',
  '[\\u4e00-\\u9fa5]',
  '[\\x{4E00}-\\x{9FA5}]',
])('the pattern %s, which holds no Chinese word, finds GBK too', async (pattern) => {
  const text = '// 用户名，必填';
  const { search } = finder({ gbk: iconv.encode(text, 'gbk'), utf8: text });
  expect(await search(pattern)).toEqual([`gbk:1:${text}`, `utf8:1:${text}`]);
});

test('what is only Chinese when it is misread as GBK is not found', async () => {
  const french = 'Le résumé a été créé très tôt\n';
  const { search } = finder({
    utf8: french,
    latin: Buffer.from(french, 'latin1'),
    b: '中文\ncafé',
  });
  // These are the bytes of "é" in UTF-8.
  expect(await search('茅')).toEqual([expect.stringContaining('No matches')]);
  expect(await search('[一-龥]')).toEqual(['b:1:中文']);
});

test('of a large folder, the first files by name are listed', async () => {
  const names = Array.from({ length: 1300 }, (_, n) => `big/${n}`);
  const { list } = finder(filled(['top', ...names]));
  expect(await list()).toEqual([
    ...names.sort().slice(0, 299),
    'top',
    expect.stringContaining('300 of 1301 files'),
    'big/ (1001)',
  ]);
});

test('a pattern in two languages finds the lines of both in a GBK file', async () => {
  const both = 'int total;\n// 总价\n';
  const { search } = finder({
    both: iconv.encode(both, 'gbk'),
    one: iconv.encode('int total; // 合计\n', 'gbk'),
    utf8: `${both}total = 0; // 合计\n`,
  });
  for (const pattern of ['total|总价', '(total|总价)']) {
    expect(await search(pattern)).toEqual([
      'both:1:int total;',
      'both:2:// 总价',
      'one:1:int total; // 合计',
      'utf8:1:int total;',
      'utf8:2:// 总价',
      'utf8:3:total = 0; // 合计',
    ]);
  }
});

test.runIf(process.platform === 'linux')('a file whose name is in GBK is searched', async () => {
  const { search, at } = finder({ a: '' });
  const name = Buffer.concat([Buffer.from(at('b')), iconv.encode('说明', 'gbk')]);
  writeFileSync(name, '总价\n');
  expect(await search('总价')).toEqual([expect.stringMatching(/^b.+:1:总价$/)]);
});

test('a word is found in more GBK files than are searched one by one', async () => {
  const names = Array.from({ length: 120 }, (_, n) => `${n}.c`);
  const { search } = finder(filled(names, iconv.encode('总价', 'gbk')));
  expect((await search('总价')).at(-1)).toContain('100 of 120 matches in 120 files');
});

test('a bad pattern, a bad path or a missing ripgrep is not reported as no match', async () => {
  const { search, at } = finder({ a: 'f(x)' });
  execFileSync('mkfifo', [at('pipe')]);
  await expect(search('f(')).rejects.toThrow('unclosed group');
  await expect(search('x', { path: '*.ts' })).rejects.toThrow('does not exist');
  await expect(search('x', { path: 'pipe' })).rejects.toThrow('not a file');
  expect(await search('(?<=f)\\(')).toEqual(['a:1:f(x)']);
  const { list } = finder({}, (root) => ({ ripgrep: async () => join(root, 'rg') }));
  await expect(list()).rejects.toThrow('ripgrep could not start');
});

test('Stop ends a search', async () => {
  const slow = join(tempFolder({ rg: '#!/bin/sh\nexec sleep 100\n' }), 'rg');
  execFileSync('chmod', ['+x', slow]);
  const { call } = finder({}, () => ({ ripgrep: async () => slow }));
  const stop = new AbortController();
  setTimeout(() => stop.abort(), 100);
  await expect(call('list_files', {}, { signal: stop.signal })).rejects.toThrow('aborted');
});

test('hidden files are neither listed nor searched, until they are named and approved', async () => {
  const { list, search, prepare } = finder({
    '.belayignore': '\uFEFF机密/\r\n*.csv\r\n',
    ...filled(['机密/a', 'src/a.csv', 'src/a.ts']),
  });
  expect(await list()).toEqual(['.belayignore', 'src/a.ts']);
  expect(await list({ path: 'src' })).toEqual(['src/a.ts']);
  expect(await search('needle')).toEqual(['src/a.ts:1:needle']);
  for (const [path, file] of Object.entries({ 机密: '机密/a', 'src/a.csv': 'src/a.csv' })) {
    expect((await prepare('list_files', { path })).rating.level).toBe('medium');
    expect((await prepare('search_files', { pattern: 'x', path })).rating.level).toBe('medium');
    expect(await list({ path })).toEqual([file]);
    expect(await search('needle', { path })).toEqual([`${file}:1:needle`]);
  }
});

test('a search does not even tell whether a credential file matches', async () => {
  const { search, list, prepare } = finder({
    ...filled(['.env', 'tls/a.key', 'x\n./b.ts', '.aws/y\n./c.ts']),
    'late.p12': `needle\n${'filler\n'.repeat(50_000)}\0`,
  });
  for (const args of [{}, { glob: '.env' }, { path: 'tls' }, { path: '.aws' }]) {
    expect(await search('needle', args)).toEqual(await search('absent', args));
  }
  expect(await list()).toContain('.env');
  expect((await prepare('search_files', { pattern: 'x', path: '.env' })).rating.level).toBe('high');
  expect(await search('needle', { path: '.env' })).toEqual(['.env:1:needle']);
});

test('a search from above home leaves home out, and one of home its credentials', async () => {
  const files = filled(['li/notes', 'li/.ssh/work', 'li/app/a', 'shared']);
  const { search, prepare, at, root } = finder(files, (root) => ({
    folders: [join(root, 'li/app')],
    machine: { home: join(root, 'li') },
  }));
  const lines = (...names) => names.map((name) => `${at(name)}:1:needle`);
  expect(await search('needle', { path: root })).toEqual(lines('li/app/a', 'shared'));
  expect((await prepare('search_files', { pattern: 'x', path: '..' })).rating.level).toBe('medium');
  expect(await search('needle', { path: '..' })).toEqual(lines('li/app/a', 'li/notes'));
});
