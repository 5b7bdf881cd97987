import { expect, test } from 'vitest';
import { rateEdit, rateRead } from '../../../src/engine/safety/paths.ts';

const folders = ['/srv/app', '/srv/lib'];
const outputs = '/data/attachments/1/outputs';

test.each([
  ['/srv/app', 'safe'],
  ['/srv/lib/a.ts', 'safe'],
  ['/srv/app/..hidden', 'safe'],
  [`${outputs}/a.txt`, 'safe'],
  ['/srv/app-secrets/a.ts', 'medium'],
  ['/srv', 'medium'],
  ['/data/attachments/1/0123abcd', 'medium'],
  ['/data/attachments/2/outputs/a.txt', 'medium'],
])('reading %s is %s', (path, level) => {
  expect(rateRead(path, folders, outputs).level).toBe(level);
});

test.each([
  ['/srv/app/a.ts', 'low'],
  ['/srv/app/.gitignore', 'low'],
  ['/srv/app/.github/workflows/ci.yml', 'low'],
  ['/srv/app/.git/hooks/pre-commit', 'high'],
  ['/srv/app/vendor/module/.git', 'high'],
  ['/srv/app/.GIT/config', 'high'],
  ['/srv/app/.git. /config', 'high'],
  ['/srv/lib/.Belay/config.json', 'high'],
  ['/srv/app/web/.vscode/tasks.json', 'high'],
  ['/srv/app2/a.ts', 'high'],
])('editing %s is %s', (path, level) => {
  expect(rateEdit(path, folders).level).toBe(level);
});

test('with no folder open, nothing counts as the workspace', () => {
  expect(rateRead('/srv/app/a.ts', [], outputs).level).toBe('medium');
  expect(rateEdit('/srv/app/a.ts', []).level).toBe('high');
});
