// Who gets in, and to what. The routes come from the server's own table.
import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { exportJWK, exportSPKI, generateKeyPair, UnsecuredJWT } from 'jose';
import { expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { ROUTES } from '../../src/server/routes/table.ts';
import { command, toolMessages } from '../rigs/engine.ts';
import { claimsOf, clientOf, JWT, SECRET, startTeam, tokenOf } from './rig.ts';

const GUARDED = ROUTES.filter(({ open }) => !open);
const BODIES = { sendMessage: { text: 'hello' }, answerApproval: { approved: true } };

function tryRoute(client, { method, path, name }, ids, headers) {
  const filled = path.replace(/\{(\w+)\}/g, (_, key) => ids[key] ?? expect.fail(`no ${key}`));
  return client.call(method.toUpperCase(), filled, BODIES[name], headers);
}

const flood = {
  name: 'flood',
  description: '',
  parameters: z.object({}),
  risk: 'safe',
  prepare: async () => ({
    rating: { level: 'safe', reason: { code: 'tool-reads', args: { source: 'test' } } },
    proposal: { kind: 'call', source: 'test', tool: 'flood', arguments: '{}' },
    run: async () => ({ success: true, message: '<b>一行</b>\n'.repeat(20_000) }),
  }),
};

/** Ann has one of each thing that a route can name. */
async function startWithThings(options) {
  const team = await startTeam({ tools: [flood], ...options });
  const ann = await team.as('ann', 'admin');
  const chat = await ann.chat();
  team.model.script(
    { calls: [['flood', {}]] },
    { calls: [command('npm test')] },
    { text: 'Done.' },
    { calls: [command('touch a')] },
  );
  team.model.teach({ text: 'USER: "I prefer pnpm"' });
  const stream = await chat.follow();
  await chat.post('messages', { text: 'Test it. By the way, I prefer pnpm.' });
  await chat.answer(await stream.next('approval'), { approved: true, allow: 'workspace' });
  const memories = async () => (await ann.call('GET', '/memories')).body.memories;
  const taught = async () => (await memories()).find(({ text }) => text.startsWith('By the way'));
  await expect.poll(taught).toBeDefined();
  await chat.post('messages', { text: 'Now touch a.' });
  const { approval } = await stream.next('approval');
  const ids = {
    conversation: chat.id,
    approval,
    output: stream.frames.find(({ handle }) => handle).handle,
    rule: (await ann.call('GET', '/rules')).body.rules[0].id,
    memory: (await taught()).id,
  };
  async function state() {
    const paths = [chat.path, '/conversations', '/rules', '/memories'];
    return [
      [...team.commands],
      ...(await Promise.all(paths.map(async (path) => (await ann.call('GET', path)).body))),
    ];
  }
  return { ...team, ann, chat, stream, ids, state };
}

test('only health and the description are open', () => {
  expect(ROUTES.filter(({ open }) => open).map(({ path }) => path)).toEqual([
    '/health',
    '/openapi.json',
  ]);
});

test('no route takes a bad token, a role that is not held, or the wrong user', async () => {
  const { url, as, ids, state, ann, chat } = await startWithThings({
    server: { requireRole: true },
  });
  const before = await state();
  const roles = ['admin'];
  const refused = [
    [undefined, 401, 'no-token'],
    ['nonsense', 401, 'bad-token'],
    [await tokenOf('ann', { roles, exp: 1_000_000 }), 401, 'token-expired'],
    [await tokenOf('ann', { roles, exp: undefined }), 401, 'bad-token'],
    [await tokenOf('ann', { roles, nbf: 9_000_000_000 }), 401, 'bad-token'],
    [new UnsecuredJWT(claimsOf('ann', { roles })).encode(), 401, 'bad-token'],
    [await tokenOf('ann', { roles, aud: 'another' }), 401, 'bad-token'],
    [await tokenOf('ann', { roles, iss: 'another' }), 401, 'bad-token'],
    [await tokenOf('ann', { roles }, { alg: 'HS512' }), 401, 'bad-token'],
    [await tokenOf('ann', { roles }, undefined, Buffer.from(`${SECRET}!`)), 401, 'bad-token'],
    [await tokenOf(undefined, { roles }), 401, 'bad-token'],
    [await tokenOf('a\0nn', { roles }), 401, 'bad-owner'],
    [await tokenOf('ann', { roles: ['former admin'] }), 403, 'no-role'],
    [await tokenOf('ann', { roles: ['developer'] }), 403, 'no-role', { 'belay-role': 'admin' }],
  ];
  for (const route of GUARDED) {
    for (const [token, status, code, headers] of refused) {
      const reply = await tryRoute(clientOf(url, token), route, ids, headers);
      expect(reply, route.name).toMatchObject({ status, code });
    }
    for (const user of ['bob', 'Ann']) {
      const reply = await tryRoute(await as(user, 'admin'), route, ids);
      if (route.path.includes('{')) expect(reply.status, route.name).toBe(404);
      expect(JSON.stringify(reply.body), route.name).not.toMatch(/pnpm|npm test|"ann"/);
    }
  }
  expect(await state()).toEqual(before);

  // The ids were good ones.
  const output = await ann.call('GET', `${chat.path}/outputs/${ids.output}`);
  expect(output.body.trim()).toBe('<b>一行</b>\n'.repeat(20_000).trim());
  expect((await ann.call('HEAD', `${chat.path}/outputs/${ids.output}`)).status).toBe(200);
  expect(output.headers.get('content-type')).toBe('text/plain; charset=utf-8');
  for (const path of [`/rules/${ids.rule}`, `/memories/${ids.memory}`, chat.path]) {
    expect((await ann.call('DELETE', path)).status).toBe(204);
  }
  const left = JSON.stringify((await state()).slice(2));
  for (const id of [ids.rule, ids.memory, chat.id]) expect(left).not.toContain(id);
});

test('in too low a role, no route gets a waiting call run', async () => {
  const { as, ids, commands, model, chat } = await startWithThings();
  const low = await as('ann');
  const last = ['cancelTurn', 'deleteConversation'];
  const routes = GUARDED.toSorted(
    (one, other) => last.indexOf(one.name) - last.indexOf(other.name),
  );
  model.script({ text: 'Not run.' });
  for (const options of [{ hosts: ['db-1'] }, { model: 'costly' }]) {
    const reply = await low.call('POST', `${chat.path}/messages`, { text: 'go', ...options });
    expect(reply.status).toBe(403);
  }
  for (const route of routes) {
    if (route.name === 'streamEvents') await (await low.chat(chat.id)).follow();
    else if (route.name !== 'answerApproval') {
      expect((await tryRoute(low, route, ids)).status, route.name).toBeLessThan(300);
    } else {
      const reply = await tryRoute(low, route, ids);
      expect(reply).toMatchObject({ status: 403, code: 'role-cannot-approve' });
    }
  }
  expect(commands).toEqual(['npm test']);
});

test("by default a user has neither the server's shell nor its files", async () => {
  const { as, model, commands } = await startTeam({ files: { 'a.txt': 'private words' } });
  const bob = await as('bob');
  model.script({ calls: [command('ls'), ['read_file', { path: 'a.txt' }]] }, { text: 'No.' });
  await (
    await (await bob.chat()).send('go')
  ).ended;
  expect(commands).toEqual([]);
  expect(toolMessages(model).join()).not.toContain('private words');
  const { body } = await bob.call('GET', '/me');
  expect(body).toMatchObject({ user: 'bob', role: 'default', level: 'safe', machine: false });
});

test('keys come from a JWKS, and roles from nested claims without being merged', async () => {
  const { publicKey, privateKey } = await generateKeyPair('ES256');
  const keys = [{ ...(await exportJWK(publicKey)), kid: 'one' }];
  let status = 500;
  const issuer = createServer((_, response) =>
    response.writeHead(status).end(JSON.stringify({ keys })),
  );
  await once(issuer.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void issuer.close());
  const jwt = {
    ...JWT,
    jwks: `http://127.0.0.1:${issuer.address().port}/keys`,
    userClaim: 'email',
    roleClaims: ['realm.roles', 'https://example.com/groups', 'scope'],
  };
  const roles = [
    { name: 'staging', values: ['研发'], hosts: ['test-1'], level: 'high' },
    { name: 'production', values: ['on-call'], hosts: ['prod-1'] },
  ];
  const { url } = await startTeam({ server: { jwt, roles } });
  async function me(claims, { role, alg = 'ES256', key = privateKey } = {}) {
    const token = await tokenOf(
      '1',
      { email: 'ann@example.com', ...claims },
      { alg, kid: 'one' },
      key,
    );
    return clientOf(url, token).call('GET', '/me', undefined, role && { 'belay-role': role });
  }
  expect(await me({})).toMatchObject({ status: 503, code: 'no-keys' });
  status = 200;
  const both = { realm: { roles: ['on-call'] }, 'https://example.com/groups': '研发' };
  expect((await me(both)).body).toMatchObject({
    user: 'ann@example.com',
    roles: ['staging', 'production'],
    level: 'high',
    hosts: ['test-1'],
  });
  const chosen = await me(both, { role: 'production' });
  expect(chosen.body).toMatchObject({ level: 'safe', hosts: ['prod-1'] });
  expect((await me({ scope: 'openid on-call' })).body.role).toBe('production');
  expect((await me({ realm: { roles: 'never on-call' } })).body.role).toBe('default');

  const asSecret = { alg: 'HS256', key: Buffer.from(await exportSPKI(publicKey)) };
  const stranger = { key: (await generateKeyPair('ES256')).privateKey };
  for (const forged of [asSecret, stranger]) {
    expect((await me(both, forged)).code).toBe('bad-token');
  }
});

test('a user header counts only from the named proxy', async () => {
  vi.stubEnv('PROXY_SECRET', SECRET);
  const proxy = { addresses: ['127.0.0.0/8'], rolesHeader: 'X-Groups', secret: '${PROXY_SECRET}' };
  const { url } = await startTeam({ server: { jwt: undefined, proxy } });
  const headers = {
    'x-forwarded-user': Buffer.from('小明').toString('latin1'),
    'x-groups': 'staff, admin',
    'belay-proxy-secret': SECRET,
  };
  const me = (at, more) => clientOf(at).call('GET', '/me', undefined, { ...headers, ...more });
  expect((await me(url)).body).toMatchObject({ user: '小明', role: 'admin' });
  expect((await me(url, { 'belay-proxy-secret': 'guess' })).code).toBe('not-the-proxy');
  expect((await me(url, { 'x-forwarded-user': '' })).code).toBe('no-user');
  expect((await me(url, { origin: 'https://other.example' })).code).toBe('bad-origin');
  const twice = get(`${url}/me`, { headers: { ...headers, 'x-forwarded-user': ['ann', 'bob'] } });
  expect((await once(twice, 'response'))[0].resume().statusCode).toBe(401);

  const elsewhere = { ...proxy, addresses: ['192.0.2.1'] };
  const far = await startTeam({ server: { jwt: undefined, proxy: elsewhere } });
  expect((await me(far.url, { 'x-forwarded-for': '192.0.2.1' })).code).toBe('not-the-proxy');
  expect((await me((await startTeam()).url)).code).toBe('no-token');
});

test('failed sign-ins are limited, and lock out nobody else at that address', async () => {
  const { url, as, logged } = await startTeam({ server: { limits: { requestsPerMinute: 2 } } });
  const me = (token) => clientOf(url, token).call('GET', '/me');
  const replies = [await me('a'), await me('b'), await me('c'), await me('d')];
  expect(replies.map(({ status }) => status)).toEqual([401, 401, 429, 429]);
  expect(Number(replies[2].headers.get('retry-after'))).toBeGreaterThan(0);
  expect(logged).toEqual([expect.stringContaining('127.0.0.1')]);

  expect((await (await as('ann')).call('GET', '/me')).status).toBe(200);
  // By these, a page knows that it must get a token.
  expect((await me()).code).toBe('no-token');
  expect((await me(await tokenOf('ann', { exp: 1_000_000 }))).code).toBe('token-expired');

  vi.setSystemTime(Date.now() + 60_000);
  onTestFinished(() => vi.useRealTimers());
  expect((await me('e')).status).toBe(401);
});

test('with nothing configured, it takes only the token that it has made', async () => {
  const { url, token } = await startTeam({ server: { jwt: undefined } });
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/api$/);
  expect((await clientOf(url, token).call('GET', '/me')).body.level).toBe('safe');
  for (const wrong of [undefined, token.slice(1), await tokenOf('ann')]) {
    expect((await clientOf(url, wrong).call('GET', '/me')).status).toBe(401);
  }
});
