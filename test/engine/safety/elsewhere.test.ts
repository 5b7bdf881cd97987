import { expect, test } from 'vitest';
import { ELSEWHERE } from '../../../src/engine/safety/elsewhere.ts';

const FILE = {};
const GLOB = { glob: true };
const DEEP = { deep: true };

test.each([
  ['/etc/nginx/nginx.conf', FILE, 'safe'],
  ['/home/deploy/notes.txt', FILE, 'safe'],
  ['/app/.env', FILE, 'high'],
  ['/etc/x/../shadow', FILE, 'high'],
  ['/proc/1/root/etc/shadow', FILE, 'high'],
  ['/proc/1/cwd/../a', FILE, 'high'],
  ['/var/log/nginx/*.gz', GLOB, 'safe'],
  ['/app/*.log', GLOB, 'safe'],
  ['/etc/*-release', GLOB, 'safe'],
  ['/proc/*/status', GLOB, 'safe'],
  ['/app/\\*', GLOB, 'safe'],
  ['/proc/*/environ', GLOB, 'high'],
  ['/proc/7/env*', GLOB, 'medium'],
  ['/etc/sha?ow', GLOB, 'high'],
  ['/etc/*', GLOB, 'high'],
  ['/app/.env*', GLOB, 'high'],
  ['/var/log/*.key', GLOB, 'high'],
  ['/home/*/.ssh/*', GLOB, 'high'],
  ['/home/a/.s?h/work', GLOB, 'medium'],
  ['/app/*', GLOB, 'medium'],
  ['/var/log/.*/.*/app/*', GLOB, 'medium'],
  ['/var/log', DEEP, 'safe'],
  ['/etc/nginx', DEEP, 'safe'],
  ['/etc/os-release', DEEP, 'safe'],
  ['/app/server.js', DEEP, 'safe'],
  ['/etc/nginx/ssl', DEEP, 'medium'],
  ['/var/log/../../app', DEEP, 'medium'],
  ['/etc', DEEP, 'high'],
  ['/', DEEP, 'high'],
  ['/proc/1/root', DEEP, 'high'],
  [ELSEWHERE.home, DEEP, 'high'],
])('on another machine, reading %s %j is %s', (path, how, level) => {
  expect(ELSEWHERE.rateRead({ path, ...how }).level).toBe(level);
});

test('nothing is assumed of what cannot be seen', () => {
  expect(ELSEWHERE.rateWrite({ path: '/tmp/a' }).level).toBe('high');
  expect(ELSEWHERE.expand('/tmp/*')).toBeUndefined();
  expect(ELSEWHERE.variable('PATH')).toBeUndefined();
});
