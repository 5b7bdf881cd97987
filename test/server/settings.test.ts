import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseJsonc } from '../../src/engine/config/jsonc-file.ts';
import { settingsOf } from '../../src/server/settings.ts';
import { tempFolder } from '../rigs/folders.ts';
import { clientOf, JWT, startTeam, tokenOf } from './rig.ts';

const docs = readFileSync('docs/team-server.md', 'utf8');

test("the docs' example is taken, and gives the roles that it seems to", async () => {
  vi.stubEnv('DB_PASSWORD', 'p@ss/word');
  const file = parseJsonc(/```jsonc server.json\n([^]*?)```/.exec(docs)[1]);
  expect(settingsOf('server.json', file)).toMatchObject({
    store: { url: 'postgres://belay:p%40ss%2Fword@db.example.com/belay', leaseSeconds: 120 },
    secretVariables: ['DB_PASSWORD'],
  });
  // The issuer and the database that it names do not exist.
  const jwt = { ...file.value.jwt, ...JWT, jwks: undefined, secret: '${TEAM_JWT_SECRET}' };
  const { url } = await startTeam({ server: { ...file.value, jwt, host: '127.0.0.1', store: {} } });
  const ann = clientOf(url, await tokenOf('ann', { realm_access: { roles: ['support', 'sre'] } }));
  expect((await ann.call('GET', '/me')).body).toMatchObject({ role: 'on-call', level: 'high' });
  const { servers } = (await ann.call('GET', '/openapi.json')).body;
  expect(servers).toEqual([{ url: 'https://belay.example.com/api' }]);
});

const jwks = 'https://id.example.com/keys';

test.each([
  [{ host: '0.0.0.0' }, 'line 2: host: other machines can reach it'],
  [{ prot: 80 }, 'Unrecognized key: "prot"'],
  [{ jwt: { jwks } }, 'jwt.issuer'],
  [{ jwt: JWT }, 'either "jwks" or "secret"'],
  [{ jwt: { ...JWT, jwks: 'keys' } }, 'jwt.jwks'],
  [{ jwt: { ...JWT, jwks: 'http://id.example.com' } }, 'expected https'],
  [{ jwt: { ...JWT, jwks, algorithms: ['HS256'] } }, 'jwt.algorithms'],
  [{ jwt: { ...JWT, jwks, algorithms: ['none'] } }, 'jwt.algorithms'],
  [{ jwt: { ...JWT, secret: 'hunter2' } }, 'not the secret itself'],
  [{ jwt: { ...JWT, secret: '${UNSET}' } }, 'line 5: jwt.secret: the variable UNSET is not set'],
  [{ jwt: { ...JWT, secret: '${SHORT}' } }, 'at least 32 bytes'],
  [{ proxy: { addresses: ['0.0.0.0/0'] } }, 'expected an address'],
  [{ store: { url: 'postgres://belay:hunter2@db/belay' } }, 'in place of the password'],
  [{ store: { url: 'postgres://db/belay?password=hunter2' } }, 'in place of the password'],
  [{ store: { url: 'postgres://belay:${UNSET:-hunter2}@db/b' } }, 'in place of the password'],
  [{ store: { schema: 'belay' } }, 'need "url"'],
  [{ roles: [{ name: 'a', machine: true }] }, 'needs a folder'],
  [{ roles: [{ name: 'a' }, { name: 'a' }] }, 'names that differ'],
  [{ proxy: { addresses: ['::1'] }, defaultRole: { machine: true } }, 'so it needs "secret"'],
  [{ folder: '.' }, 'users can edit it'],
  [{ folder: 'examples', pages: 'examples/web' }, 'users can edit it'],
  [{ pages: '.' }, 'anybody can read it'],
  [{ pages: 'examples', folder: 'examples/web' }, 'anybody can read it'],
  [{ folder: 'missing' }, 'there is no folder'],
  [{ corsOrigins: ['*'] }, 'corsOrigins.0'],
])('%j is refused', (value, words) => {
  vi.stubEnv('SHORT', 'hunter2');
  const read = () =>
    settingsOf(join(process.cwd(), 'server.json'), parseJsonc(JSON.stringify(value, null, 2)));
  expect(read).toThrow(words);
  expect(read).not.toThrow('hunter2');
});

test('pages are never the store, also through a link, nor a hidden file', async () => {
  const root = tempFolder({ 'home/belay.db': '', 'site/a.txt': 'open', 'site/.env': 'A=1' });
  vi.stubEnv('BELAY_HOME', join(root, 'home'));
  symlinkSync(join(root, 'home'), join(root, 'link'));
  for (const pages of [root, join(root, 'home'), join(root, 'link')]) {
    expect(() => settingsOf('server.json', { value: { pages } })).toThrow('anybody can read it');
  }
  const { url } = await startTeam({ server: { pages: join(root, 'site') } });
  const statusOf = async (path) => (await fetch(new URL(path, url))).status;
  expect(await Promise.all(['/a.txt', '/.env', '/%2Eenv'].map(statusOf))).toEqual([200, 404, 404]);
});

test("belay serve heeds its own file and no project's, and ends on SIGTERM", async () => {
  const home = tempFolder({ 'server.json': '\uFEFF// 设置\r\n{"prefix": "/v1",}\r\n' });
  const cwd = tempFolder({ '.belay/server.json': '{"prefix": "/x"}', '.belay/config.json': '{' });
  const args = [join(process.cwd(), 'dist/cli.js'), 'serve', '--port', '0'];
  const child = spawn(process.execPath, args, { cwd, env: { ...process.env, BELAY_HOME: home } });
  onTestFinished(() => void child.kill('SIGKILL'));
  let printed = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (printed += text));
  await expect.poll(() => printed).toContain('Token: ');
  const [, url, token] = /^Listening at (\S+\/v1)\nToken: (\S+)\n$/.exec(printed);
  const stream = await (await clientOf(url, token).chat()).follow();
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
  await stream.ended;
});
