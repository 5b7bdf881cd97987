// On Windows a look at \\host\share already tells that host the user's name and a proof of password.
import { realpathSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isForeignShare } from '../../../../src/engine/sources/files/disk-view.ts';
import { absolutePath } from '../../../../src/engine/sources/files/locate.ts';
import { localSurroundings } from '../../../../src/engine/sources/files/surroundings.ts';
import { tempFolder } from '../../../rigs/folders.ts';

function asOnWindows() {
  const { platform } = process;
  Object.defineProperty(process, 'platform', { value: 'win32' });
  onTestFinished(() => void Object.defineProperty(process, 'platform', { value: platform }));
}

test.each([
  ['\\\\files\\other\\a', true],
  ['//elsewhere/team/a', true],
  ['\\/elsewhere@SSL/a', true],
  ['\\\\?\\UNC\\elsewhere\\team', true],
  ['\\??\\UNC\\elsewhere\\team', true],
  ['//FILES/Team/other/a', false],
  ['C:\\Users\\a', false],
  ['/c/Users/a', false],
])('%s is a foreign share: %s', (path, expected) => {
  asOnWindows();
  expect(isForeignShare(path, ['\\\\files\\team\\project'])).toBe(expected);
});

test('the share behind the mapped drive of a workspace is not foreign', () => {
  const drive = tempFolder();
  const { native } = realpathSync;
  const resolving = vi
    .spyOn(realpathSync, 'native')
    .mockImplementation((path) => (path === drive ? '//files/team/project' : native(path)));
  onTestFinished(() => resolving.mockRestore());

  asOnWindows();
  expect(absolutePath('//files/team/project/a', [drive])).toMatch(/project.a$/);
  expect(() => absolutePath('//files/other/a', [drive])).toThrow(/network share/);
});

test('a foreign share is rated without a look, and no file tool takes it', () => {
  // With two slashes in front, this is a real folder here and a share on Windows.
  const share = `/${tempFolder({ a: '' })}`;
  const folders = [tempFolder()];
  const surroundings = localSurroundings({ folders });
  expect(surroundings.expand(`${share}/*`)).toHaveLength(1);

  asOnWindows();
  expect(surroundings.expand(`${share}/*`)).toBeUndefined();
  for (const rate of [surroundings.rateRead, surroundings.rateWrite]) {
    expect(rate({ path: share, deep: true }).reason.code).toBe('path-unknown');
  }
  expect(() => absolutePath(`${share}/a`, folders)).toThrow(/network share/);
});
