import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { describe } from '../../../../src/engine/conversation/messages.ts';
import { ELSEWHERE } from '../../../../src/engine/safety/elsewhere.ts';
import { boundedLister, fromShell } from '../../../../src/engine/sources/files/disk-view.ts';
import { localSurroundings } from '../../../../src/engine/sources/files/surroundings.ts';
import { tempFolder, writeFiles } from '../../../rigs/folders.ts';

const GLOB = { glob: true };
const DEEP = { deep: true };

/** A home folder with the workspace `app` in it. Paths are relative to the workspace. */
function machine(files = {}, options = {}) {
  const top = tempFolder({ 'home/notes.txt': '', 'home/docs/a.txt': '', 'system/log/a.log': '' });
  const home = join(top, 'home');
  const root = join(home, 'app');
  writeFiles(root, { 'src/a.ts': '', ...files });
  const here = localSurroundings({ folders: [root], home, ...options });
  const at = (path) => (path.startsWith('/') ? path : `${root}/${path}`);
  return {
    here,
    home,
    root,
    link: (path, target) => symlinkSync(target, at(path)),
    read: (path, how) => here.rateRead({ path: at(path), ...how }).reason.code,
    write: (path, how) => here.rateWrite({ path: at(path), ...how }).reason.code,
  };
}

test('no arrangement of links gets past the rules', () => {
  const { read, write, link } = machine({ '.env': '', plain: '' });
  link('innocent', '.env');
  link('id_rsa', 'plain');
  link('hop', 'id_rsa');
  link('docs', '../docs');
  link('dangling', '../new/file');
  link('loop', 'gone/../loop');
  for (const path of ['innocent', 'id_rsa', 'hop']) expect(read(path)).toBe('reads-credentials');
  for (const path of ['docs/a.txt', 'docs/../notes.txt', 'gone/../docs/../notes.txt']) {
    expect(read(path)).toBe('reads-home');
  }
  expect(write('dangling')).toBe('edits-outside');
  expect(write('docs/../new')).toBe('edits-outside');
  expect(read('loop')).toBe('reads-workspace');
});

test.runIf(process.platform === 'linux')('/proc is no way around', () => {
  const { read, write, link, home } = machine();
  link('here', '/proc/self/cwd');
  expect(read('/proc/meminfo')).toBe('reads-outside');
  expect(read('/proc/self/status')).toBe('reads-outside');
  expect(read('/proc/self/environ')).toBe('reads-credentials');
  expect(read('/proc/*/environ', GLOB)).toBe('reads-credentials');
  for (const process of ['self', '1', '99999999']) {
    expect(read(`/proc/${process}/root${home}/notes.txt`)).toBe('reads-home');
    expect(read(`/proc/${process}/cwd/../a`)).toBe('path-unknown');
  }
  expect(read('/dev/stdin', DEEP)).toBe('path-unknown');
  expect(read('/dev/fd/900/../a')).toBe('path-unknown');
  expect([read('here/a'), write('here/a')]).toEqual(['path-unknown', 'path-unknown']);
});

test("Git Bash's form of a drive is understood on Windows alone", () => {
  const paths = ['/c/Users/li', '/cygdrive/d', '/cache/a'];
  expect(paths.map((path) => fromShell(path, 'win32'))).toEqual(['C:/Users/li', 'D:/', '/cache/a']);
  expect(paths.map((path) => fromShell(path, 'linux'))).toEqual(paths);
});

test('a certificate or a plain .npmrc is told from a key or a login by its text', () => {
  const certificate = '-----BEGIN CERTIFICATE-----\n';
  const { read, write } = machine({
    'a/site.pem': certificate,
    'a/.npmrc': 'save-exact=true\n',
    'b/site.pem': `${certificate}-----BEGIN EC PRIVATE KEY-----\n`,
    'b/.npmrc': '//registry.example.com/:_authToken=abc\n',
  });
  expect(read('a', DEEP)).toBe('reads-workspace');
  expect([read('b/site.pem'), read('b/.npmrc')]).toEqual(Array(2).fill('reads-credentials'));
  expect(write('a/.npmrc')).toBe('edits-guarded');
});

const LIST = '机密 文件/\r\n# note\r\n*.csv \r\n!open.csv\r\n/top.txt\r\ncafé';

test.each([
  ['UTF-8', LIST],
  ['UTF-8 with a mark', `\uFEFF${LIST}`],
  ['UTF-8 with bare CRs', LIST.replaceAll('\n', '')],
  ['UTF-16', iconv.encode(LIST, 'utf16')],
  ['GBK', iconv.encode(LIST, 'gbk')],
])('a .belayignore saved in %s hides the same files', (_, list) => {
  const { read } = machine({ '.belayignore': list, '机密 文件/a': '' });
  for (const path of ['机密 文件', '机密 文件/a', 'src/A.CSV', 'top.txt', 'cafe\u0301']) {
    expect(read(path)).toBe('reads-hidden');
  }
  for (const path of ['', 'open.csv', 'src/top.txt']) expect(read(path)).toBe('reads-workspace');
});

test('a .belayignore holds at once, from above or below, and cannot lift another', () => {
  const { read, root, home } = machine();
  expect(read('src/a.ts')).toBe('reads-workspace');
  writeFiles(root, { 'src/.belayignore': 'a.ts\n!b.ts' });
  writeFiles(home, { '.belayignore': 'b.ts' });
  expect(['src/a.ts', 'src/b.ts', 'a.ts'].map((path) => read(path))).toEqual([
    'reads-hidden',
    'reads-hidden',
    'reads-workspace',
  ]);
});

test('a pattern asks only if it can show such a file', () => {
  const files = { '.env': '', 'b/id_rsa': '', 'c/a.csv': '', '.belayignore': '*.csv' };
  const { read } = machine(files);
  for (const path of ['*', 'src/*', '*/*.ts', 'b/\\*', 'none/*']) {
    expect(read(path, GLOB)).toBe('reads-workspace');
  }
  for (const path of ['.e*', '.[e]nv', '*/*', 'b/i?_[!x]sa', 'none/*.key', 'none/.env*']) {
    expect(read(path, GLOB)).toBe('reads-credentials');
  }
  expect(read('c/*', GLOB)).toBe('reads-hidden');
  expect(read('../*.txt', GLOB)).toBe('reads-home');
  expect(read('.?/notes.txt', GLOB)).toBe('reads-home');
  expect(read('[[:punct:]]*', GLOB)).toBe('reads-unchecked');
});

test('patterns expand as bash expands them', () => {
  const names = ['a', 'ab', '.a', 'B', 'a b', '(a)', 'a|b', '+a', '!a', '*', 'a.b', 'd/a', '中文'];
  const root = tempFolder(Object.fromEntries(names.map((name) => [name, ''])));
  const here = localSurroundings({ folders: [] });
  const pieces = ['*', '?', 'a', 'b', 'd/', '.', '[a-b]', '[!a]', '\\*', '\\(', '\\|', '\\ ', '+'];
  const longer = (starts) => starts.flatMap((start) => pieces.map((piece) => start + piece));
  const patterns = [...pieces, ...longer(pieces), ...longer(longer(pieces))]
    .map((pattern) => `${root}/${pattern}`)
    // Whether these match `.` and `..`, or count bytes, depends on the version and the locale.
    .filter((one) => !/\/\.[*?[]|\?.*\?|\[!.*[?[]|\?.*\[!/.test(one));
  const script = patterns.map((one) => `printf '%s\\t' ${one}; echo`).join('\n');
  const lines = execFileSync('bash', { input: script, encoding: 'utf8' }).split('\n');
  const expected = patterns.map((_, at) => lines[at].split('\t').slice(0, -1).sort());
  expect(patterns.map((one) => here.expand(one))).toEqual(expected);
});

test('a deep read asks only if it can show such a file', () => {
  const { read, link, home } = machine({
    'node_modules/a/test/server.key': '',
    '.env/bin/activate': '',
    'src/credentials/tls.go': '',
  });
  link('src/cycle', '..');
  link('log', '../../system/log');
  expect(read('.', DEEP)).toBe('reads-workspace');
  expect(read('*', { ...GLOB, ...DEEP })).toBe('reads-workspace');
  for (const path of [home, `${home}/..`, '/etc', '/']) {
    expect(read(path, DEEP)).toBe('reads-credentials');
  }
  link('src/docs', '../../docs');
  expect(read('.', DEEP)).toBe('reads-home');
});

test('an earlier look at a tree does not outlive a change to it', async () => {
  const { read, root } = machine({ 'src/deep/.npmrc': 'fund=false', '.belayignore': '' });
  const changes = [
    ['src/deep/.npmrc', '_auth=abc', 'reads-credentials'],
    ['.belayignore', 'a.ts', 'reads-hidden'],
    ['src/deep/.env', '', 'reads-credentials'],
  ];
  for (const [path, text, expected] of changes) {
    await setTimeout(60);
    expect(read('src', DEEP)).toBe('reads-workspace');
    writeFiles(root, { [path]: text });
    await setTimeout(60);
    expect(read('src', DEEP)).toBe(expected);
    rmSync(join(root, path));
  }
});

test('what is too much to look through asks', () => {
  const { read, root, here } = machine();
  for (let n = 0; n <= 5000; n++) mkdirSync(join(root, 'src', String(n)));
  expect(read('src/*', GLOB)).toBe('reads-unchecked');
  expect(here.expand(`${root}/src/*`)).toBeUndefined();
  const list = boundedLister();
  expect(Array.from({ length: 10 }, () => list(`${root}/src`)).at(-1)).toBeUndefined();
});

test('a write to a pattern or a tree is as high as the worst file in it', () => {
  const { write } = machine({ '.git/config': '', 'lib/.envrc': '' });
  expect([write('src', DEEP), write('src/*', GLOB)]).toEqual(Array(2).fill('edits-workspace'));
  for (const path of ['.', 'lib']) expect(write(path, DEEP)).toBe('edits-guarded');
  expect(write('.g?t/*', GLOB)).toBe('edits-guarded');
});

test('write.allow goes by the real file, and lifts no guard', () => {
  const writeAllow = ['./src/**/*.{vue,json}', 'docs/', '!src/made/**'];
  const { write, link } = machine({}, { writeAllow });
  link('src/b.vue', 'a.ts');
  for (const path of ['src/页面/a.vue', 'docs/a/b.md']) expect(write(path)).toBe('edits-workspace');
  for (const path of ['src/a.ts', 'src/b.vue', 'src/made/a.vue', 'src/../a.vue', '/tmp/a.vue']) {
    expect(write(path)).toBe('edits-not-allowed');
  }
  expect(write('src/.vscode/tasks.json')).toBe('edits-guarded');
  expect(machine({}, { writeAllow: [] }).write('src/a.ts')).toBe('edits-not-allowed');
});

test("a variable is the command's, and unknown if the shell sets it", () => {
  const { here } = machine({}, { environment: { A: 'a', PWD: '/old' } });
  const names = ['A', 'B', 'constructor', 'PWD', 'RANDOM', 'PATH', '1'];
  expect(names.map(here.variable)).toEqual(['a', '', '', ...Array(4).fill(undefined)]);
});

test('no path crashes a rating, or leaves a hole in its reason', async () => {
  const { here, root } = machine({ '.belayignore': 'a' });
  const odd = ['/', '.', '..', '*', '?', '[', ']', '[z-a]', '\\', '\0', '\n', ' ', ':', 'a', 'src'];
  const piece = fc.oneof(fc.constantFrom(...odd, 'a/'.repeat(3000)), fc.string({ unit: 'binary' }));
  const path = fc.array(piece).map((parts) => `${root}/src/a/b/c/d/${parts.join('')}`);
  await fc.assert(
    fc.property(fc.record({ path, glob: fc.boolean(), deep: fc.boolean() }), (target) => {
      for (const { rateRead, rateWrite, expand, resolve } of [here, ELSEWHERE]) {
        expect(describe(rateRead(target).reason)).not.toContain('undefined');
        expect(describe(rateWrite(target).reason)).not.toContain('undefined');
        expect(expand(target.path)).not.toEqual([]);
        expect(resolve(target.path)).toMatch(/^\//);
      }
    }),
    { numRuns: 500 },
  );
});
