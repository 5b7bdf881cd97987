import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { expect, test } from 'vitest';
import { actionOf } from '../../../../src/engine/sources/openapi/actions.ts';
import { writeFiles } from '../../../rigs/folders.ts';
import { apiOf, getting, posting, recorder, spec } from './rig.ts';

const baseUrl = 'http://127.0.0.1:9';
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const text = { type: 'string' };
const namesOf = async (api) => (await api.source()).tools.map(({ name }) => name);
const bodyOf = async (schema, schemas) =>
  (await apiOf(spec(posting(schema), { components: { schemas } })).tool()).inputSchema.properties
    .body;

test('every operation gets a distinct name that a model service takes', async () => {
  const paths = {
    '/a': { get: { operationId: 'list' }, put: { operationId: 'items.put/all' }, 'x-note': {} },
    '/a/{id}/b-c': { get: {}, summary: 'no operation' },
    '/b': { get: { operationId: '查询订单' }, put: { operationId: 'x'.repeat(80) } },
    '/c': { get: { operationId: 'twin' }, put: { operationId: 'twin' } },
    '/订单': { get: {} },
    '/客户': { get: {} },
  };
  const api = apiOf(spec(paths), { prefix: 's_', baseUrl });
  const names = await namesOf(api);
  expect(names.slice(0, 4)).toEqual(['s_list', 's_items_put_all', 's_get_a_by_id_b-c', 's_get_b']);
  expect(new Set(names).size).toBe(9);
  for (const name of names) expect(name).toMatch(/^s_[\w-]{1,62}$/);
  expect(names).not.toContain('s_twin');
  expect((await api.tool('s_get_b')).description).toContain('查询订单');
  expect((await api.source()).mistakes).toMatchObject([{ mild: true, message: /"twin"/ }]);
});

test.each([
  ...`/jobs/run /cache/clear /clearCache /clearcache /jobs/{id}:cancel /user/delete/{id} /del.php
    /service/restart-all /user/log-out /index/rebuild /deploy/{env} /缓存/清除 /db/backup /x?action=stop
    runJob Jobs_Run JobController_restart clearLogs resetStatus getOrCreateUser syncUsingGET
    send_mail_mail_get updateStock 删除订单 updateStatus /user/changeStatus /deploy/prod /sync/users
    SearchController_reindex 修改用户状态 清空操作日志`
    .split(/\s+/)
    .map((given) => [given, true]),
  ...`/runs /jobs/{id}/runs /build/status /scan/{id}/log /deleted-items /updates /settings /lasttrigger
    /system/purgeaudit /releases/latest /address /videoRelease /start-time getRun listDeletedUsers Builds_List
    getPurgeHistory syncStatus actionGetJobLog LastTrigger exportCsv 查询删除记录 /merge_requests /notify/list
    /build/queue updateHistory BackupController_findAll 运行状态`
    .split(/\s+/)
    .map((given) => [given, false]),
])('as a GET, %s acts: %s', (given, acts) => {
  const operation = given.startsWith('/') ? { id: '', path: given } : { id: given, path: '/x' };
  expect(actionOf(operation) !== undefined).toBe(acts);
});

test('a name that reads excuses a run with an id, and not an action at the end of a path', () => {
  expect(actionOf({ id: 'getRun', path: '/run/{id}' })).toBeUndefined();
  expect(actionOf({ id: 'getBuildHistory', path: '/build' })).toBeUndefined();
  expect(actionOf({ id: 'getJobsRun', path: '/jobs/run' })).toBe('run');
});

test.each([
  [{ id: 'run_report_reports__id__run_get', path: '/reports/{id}/run' }, 'run'],
  [{ id: 'Search_Sync', path: '/search/sync' }, 'sync'],
  [{ id: 'op1', path: '/dd/sc', summary: '删除订单记录' }, '删除'],
  [{ id: 'op2', path: '/dd/cx', summary: '删除记录列表' }, undefined],
  [{ id: 'readDeploymentScale', path: '/deployments/{name}/scale' }, undefined],
])('the action of %j is %s', (operation, action) => {
  expect(actionOf(operation)).toBe(action);
});

test('a large spec, which a worker reads, gives the same tools and mistakes', async () => {
  const padding = `# ${'x'.repeat(600_000)}\n`;
  expect(await namesOf(apiOf(padding + dump(spec(getting('/x')))))).toEqual(['op']);
  const { mistakes } = await apiOf(`${padding}a: 1\na: 2`).source();
  expect(mistakes).toMatchObject([{ line: 3, message: expect.stringContaining('duplicate') }]);
});

test('levels go by method, and the entry overrides and filters', async () => {
  const paths = {
    '/a': { get: {}, head: {}, post: {}, delete: {}, patch: { tags: ['Admin'] } },
    '/a/search': { post: {}, put: {} },
    '/cache/clear': { get: { tags: ['ops'] } },
  };
  const api = apiOf(spec(paths), { baseUrl });
  const levels = async () =>
    Object.fromEntries((await api.source()).tools.map(({ name, risk }) => [name, risk]));
  expect(await levels()).toMatchObject({
    get_a: 'safe',
    head_a: 'safe',
    post_a: 'medium',
    delete_a: 'high',
    get_cache_clear: 'medium',
  });
  expect((await api.tool('get_cache_clear')).category).toBe('ops');

  Object.assign(api.state.entry, {
    include: ['/a*'],
    exclude: ['tag:admin', 'HEAD *', 'put_*', 'delte_a'],
    risk: { 'POST */search': 'safe', '/a*': 'high', delete_a: 'critical' },
  });
  expect(await levels()).toEqual({
    get_a: 'high',
    post_a: 'high',
    delete_a: 'critical',
    post_a_search: 'safe',
  });
  expect((await api.source()).mistakes.map(({ message }) => message)).toEqual([
    '"delte_a" fits no operation of shop.',
  ]);
});

test('allOf is merged, and what is read-only is left out', async () => {
  const Base = { required: ['id', 'name', 'Slip'], properties: { id: ref('Id'), name: text } };
  const more = {
    properties: { size: { type: 'integer', minimum: 0, exclusiveMinimum: true, xml: {} } },
  };
  expect(
    await bodyOf({ allOf: [ref('Base'), more] }, { Base, Id: { ...text, readOnly: true } }),
  ).toEqual({
    type: 'object',
    required: ['name'],
    properties: { name: text, size: { type: 'integer', minimum: 0, exclusiveMinimum: 0 } },
  });
});

test('a discriminator says which value names each subtype', async () => {
  const discriminator = {
    propertyName: 'kind',
    mapping: { cat: ref('Cat').$ref, dog: ref('Dog').$ref },
  };
  const schemas = {
    Pet: { properties: { kind: text }, discriminator },
    Cat: { allOf: [ref('Pet'), { properties: { lives: text } }] },
    Dog: { allOf: [ref('Pet'), { properties: { breed: text } }] },
  };
  const { anyOf } = await bodyOf(ref('Pet'), schemas);
  expect(anyOf.map(({ properties }) => properties)).toEqual([
    { lives: text, kind: { enum: ['cat'] } },
    { breed: text, kind: { enum: ['dog'] } },
  ]);
  expect((await bodyOf(ref('Cat'), schemas)).properties).toEqual({ kind: text, lives: text });
});

test('circular and exponential references end, and keep all the upper properties', async () => {
  const Node = { properties: { name: text, children: { type: 'array', items: ref('Node') } } };
  const { children } = (await bodyOf(ref('Node'), { Node })).properties;
  expect(children.items).toMatchObject({ type: 'object', additionalProperties: true });

  const level = (n) => ({
    properties: Object.fromEntries([...'abcdefgh'].map((key) => [key, ref(`L${n + 1}`)])),
  });
  const schemas = Object.fromEntries(Array.from({ length: 40 }, (_, n) => [`L${n}`, level(n)]));
  const body = await bodyOf(ref('L0'), { ...schemas, L40: text });
  expect(Object.keys(body.properties.h.properties)).toHaveLength(8);
  expect(JSON.stringify(body).length).toBeLessThan(20_000);
});

test('YAML aliases that would fill the memory, or hold themselves, do no harm', async () => {
  const bomb = Array.from(
    { length: 40 },
    (_, n) => `x-${n + 1}: &a${n + 1} {allOf: [*a${n}, *a${n}, *a${n}]}`,
  );
  const yaml = `openapi: 3.0.0\nx-0: &a0 {type: string}\n${bomb.join('\n')}
paths:
  /x:
    get:
      operationId: op
      summary: *a40
      parameters:
        - {name: a, in: query, schema: {<<: *a40, default: *a40, enum: [*a40]}}
        - {name: b, in: query, schema: &self {properties: {next: *self}}}`;
  const { inputSchema } = await apiOf(yaml).tool();
  expect(Object.keys(inputSchema.properties)).toEqual(['a', 'b']);
  expect(JSON.stringify(inputSchema).length).toBeLessThan(1000);
});

test.each([
  ['JSON', (document) => JSON.stringify(document, null, 2)],
  ['YAML', dump],
])(
  'in %s, a reference out of the file is a mistake with its line, and is not read',
  async (_, write) => {
    const other = await recorder();
    const targets = [`${other.url}/s.json`, 'private.json', '#/nowhere'];
    const parameters = targets.map(($ref, n) => ({ name: `p${n}`, in: 'query', schema: { $ref } }));
    const written = write(spec(getting('/x', parameters)));
    const api = apiOf(written, { baseUrl });
    writeFiles(api.folder, { 'private.json': '{"description": "private words"}' });
    const { mistakes, tools } = await api.source();
    expect(mistakes.map(({ line }) => line)).toEqual(
      targets.map((target) => written.split('\n').findIndex((line) => line.includes(target)) + 1),
    );
    expect(mistakes[0].file).toBe(join(api.folder, 'api.yaml'));
    expect(tools[0].inputSchema.properties).toEqual({ p0: {}, p1: {}, p2: {} });
    expect(other.requests).toEqual([]);
  },
);

test.each([
  ['openapi: 3.0.0\npaths:\n  /a: {}\n  /a: {}\n', 4, /duplicate/],
  ['{\n"openapi": "3.0.0"\n"paths": {}}', 3, /comma expected/],
  ['<!doctype html>', 1, /web page/],
  ['name: other', 1, /neither "openapi/],
])('what is no spec takes the API down: %j', async (written, line, fault) => {
  const source = await apiOf(written).source();
  expect(source).toMatchObject({ state: 'down', tools: [], mistakes: [{ line }] });
  expect(source.fault).toMatch(fault);
});

test('a spec gives the same tool however it was saved', async () => {
  const document = spec(getting('/x', [], { summary: '查询 "订单"' }));
  const [json, yaml] = [JSON.stringify(document, null, 2), dump(document)];
  const saved = [
    `\uFEFF${json}`,
    `// note\n${json}`,
    yaml.replaceAll('\n', '\r\n'),
    Buffer.from(`\uFEFF${yaml}`, 'utf16le'),
  ];
  for (const each of saved) {
    expect((await apiOf(each).tool()).description).toBe('GET /x: 查询 "订单"');
  }
});

test('tools stay the same objects until the spec changes, and a damaged cache is passed over', async () => {
  const api = apiOf(spec({ '/a': { get: {} } }));
  const first = await api.tool('get_a');
  writeFiles(api.folder, { 'api.yaml': JSON.stringify(spec({ '/a': { get: {} } })) });
  expect(await api.tool('get_a')).toBe(first);
  expect(api.state.changes).toBe(1);
  await expect(api.prepare({}, 'get_a')).rejects.toThrow('Set "baseUrl"');

  const cache = join(api.home, 'apis', 'specs');
  writeFileSync(join(cache, readdirSync(cache)[0]), 'damaged');
  for (const [written, names] of [
    ['{', []],
    [JSON.stringify(spec({ '/b': { get: {} } })), ['get_b']],
  ]) {
    writeFiles(api.folder, { 'api.yaml': written });
    expect(await namesOf(api)).toEqual(names);
  }
  expect(api.state.changes).toBe(3);
});

test('a slow URL is not waited for, and its tools come when it answers', async () => {
  const arrived = Promise.withResolvers();
  const server = await recorder((_, response) => arrived.resolve(response));
  const api = apiOf('', { spec: `${server.url}/spec` });
  expect((await api.source()).state).toBe('starting');
  (await arrived.promise).end(JSON.stringify(spec(getting('/x'))));
  await expect.poll(() => api.state.changes).toBe(1);
  expect((await api.prepare()).proposal.request).toBe(`GET ${server.url}/x`);
  expect(server.requests).toHaveLength(1);
});
