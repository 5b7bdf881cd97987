import { expect, test } from 'vitest';
import { startJsonServer } from '../../rigs/plane.ts';
import { eventually, serveTools } from './serve.ts';

const TOKEN = 'token/with+signs';

async function serveApi(answer, tools) {
  const api = await startJsonServer(answer);
  const source = {
    type: 'http',
    url: `${api.url}/v1/?key=\${TOKEN}`,
    headers: { Authorization: 'Bearer ${TOKEN}' },
  };
  return { ...(await serveTools(source, tools, { TOKEN })), requests: api.requests };
}

test('encodes values for the path, the query, the headers and the body', async () => {
  const { rows, failure, requests } = await serveApi(
    () => [200, '{"id": 9007199254740993, "名": "深圳"}'],
    {
      search: {
        method: 'POST',
        writes: false,
        parameters: { text: {}, ids: { type: 'integer', list: true }, other: { optional: true } },
        path: '/sites/:text/alarms:search',
        query: { q: ':text', id: ':ids', other: ':other', fixed: 1 },
        headers: { 'X-Text': ':text', 'X-Other': ':other' },
        body: { filter: { text: ':text', ids: ':ids', other: ':other' } },
      },
    },
  );
  const text = '深/?#&a=%"\r\n';
  expect(await rows('search', { text, ids: [1, 2] })).toEqual([
    { id: '9007199254740993', 名: '深圳' },
  ]);
  const [{ url, headers, body }] = requests;
  const encoded = encodeURIComponent(text);
  expect(url).toBe(
    `/v1/sites/${encoded}/alarms:search?key=${encodeURIComponent(TOKEN)}&q=${encoded}&id=1&id=2&fixed=1`,
  );
  expect(headers.authorization).toBe(`Bearer ${TOKEN}`);
  expect(decodeURIComponent(headers['x-text'])).toBe(text);
  expect(headers).not.toHaveProperty('x-other');
  expect(body).toEqual({ filter: { text, ids: [1, 2] } });

  for (const each of ['..', '.', '', '../admin', 'a\\..\\b', '..;']) {
    expect(await failure('search', { text: each, ids: [1] })).toContain('cannot be part of a path');
  }
  expect(requests).toHaveLength(1);
});

test('follows a redirect only within the origin', async () => {
  const elsewhere = await startJsonServer(() => [200, {}]);
  const targets = { near: '/v1/there', far: elsewhere.url, loop: '/v1/loop' };
  const { rows, failure } = await serveApi(
    ({ url }) => {
      const location = targets[/\/v1\/(\w+)/.exec(url)[1]];
      return location ? [302, '', { location }] : [200, [1]];
    },
    { get: { parameters: { to: {} }, path: '/:to' } },
  );
  expect(await rows('get', { to: 'near' })).toEqual([{ value: 1 }]);
  for (const to of ['far', 'loop']) expect(await failure('get', { to })).toContain('not followed');
  expect(elsewhere.requests).toEqual([]);
});

test('pages by itself or through the API, and caps what comes back', async () => {
  const items = Array.from({ length: 30 }, (_, id) => ({ id, text: '长'.repeat(2000) }));
  const tool = { path: '/items', rows: 'data.items', fields: ['id'] };
  const { result, failure, requests } = await serveApi(
    () => [200, { data: { items, count: 900 } }],
    {
      here: { ...tool, paged: true },
      there: {
        ...tool,
        paged: true,
        query: { skip: ':offset', take: ':size' },
        total: 'data.count',
      },
      few: { ...tool, maxRows: 4 },
      wide: { ...tool, fields: ['id', 'text'], maxBytes: 1000 },
      astray: { ...tool, rows: 'items' },
    },
  );
  expect(await result('here', { page: 2, size: 2 })).toMatchObject({
    total: 30,
    rows: [{ id: 2 }, { id: 3 }],
  });
  expect(await result('there', { page: 3, size: 30 })).toMatchObject({
    total: 900,
    rows: { length: 30 },
  });
  expect(requests.at(-1).url).toContain('skip=60&take=30');
  expect((await result('few')).note).toContain('26 more were left out');
  const { rows, note } = await result('wide');
  expect(rows).toEqual([{ id: 0, text: expect.stringMatching(/^长{250,330}…$/) }]);
  expect(note).toContain('Cut short to fit 1000 bytes: text');
  expect(await failure('astray')).toBe('The reply has no "items". It has: data.');
});

test('says why a request failed, without its credentials', async () => {
  const replies = {
    echo: ({ url, headers }) => [500, { url, sent: headers.authorization }],
    page: () => [200, '<html>', { 'content-type': 'text/html' }],
    huge: () => [200, ' '.repeat(21_000_000)],
    slow: () => new Promise(() => {}),
  };
  const { failure, requests } = await serveApi(
    (request) => replies[/\/v1\/(\w+)/.exec(request.url)[1]](request),
    {
      get: { parameters: { what: {} }, path: '/:what' },
      slow: { path: '/slow', timeout: 1 },
    },
  );
  expect(await failure('get', { what: 'echo' })).toBe(
    'The API answered 500. {"url":"/v1/echo?key=${TOKEN}","sent":"Bearer ${TOKEN}"}',
  );
  expect(await failure('get', { what: 'page' })).toContain('not in JSON (text/html)');
  expect(await failure('get', { what: 'huge' })).toContain('larger than 20 MB');
  expect(await failure('slow')).toContain('time limit');
  await eventually(() => requests.at(-1)).toMatchObject({ url: /slow/, closed: true });
});

test('sends the password of a URL as basic authentication, and hides that too', async () => {
  const api = await startJsonServer(({ headers }) => [403, headers.authorization]);
  const source = { type: 'http', url: api.url.replace('//', '//me:${TOKEN}@') };
  const { failure } = await serveTools(source, { get: { path: '/' } }, { TOKEN });
  const encoded = btoa(`me:${TOKEN}`);
  expect(await failure('get')).not.toContain(encoded);
  expect(api.requests[0].headers.authorization).toBe(`Basic ${encoded}`);
});

test('a write whose reply cannot be read is not taken for undone, and keeps an empty text', async () => {
  const parameters = { note: { optional: true } };
  const { failure, requests } = await serveApi(() => [200, 'OK'], {
    add: { method: 'POST', writes: true, parameters, path: '/notes', body: { note: ':note' } },
  });
  expect(await failure('add', { note: '' })).toContain('Check whether it took effect');
  expect(requests).toMatchObject([{ body: { note: '' } }]);
});
