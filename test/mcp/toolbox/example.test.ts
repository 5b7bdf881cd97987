import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { dump, load } from 'js-yaml';
import { startPostgres } from '../../rigs/databases.ts';
import { tempFolder } from '../../rigs/folders.ts';
import { conformanceFailures, httpPeer, startHttpServer } from '../../rigs/mcp-peer.ts';
import { startPlane } from '../../rigs/plane.ts';
import { serveFile, serveTools } from './serve.ts';

const FOLDER = 'examples/energy-fleet';
const FILE = join(FOLDER, 'toolbox.yaml');
const read = (path) => readFileSync(join(FOLDER, path), 'utf8');
const localDate = (daysAgo) => new Date(Date.now() - daysAgo * 86_400_000).toLocaleDateString('sv');
const NO_PLANE = { PLANE_WORKSPACE: '', PLANE_PROJECT: '', PLANE_API_KEY: '' };
const FEEDBACK = { title: '风扇 <坏了>', type: 'bug', priority: 'high', description: 'text' };

test('has its nine tools, of which one writes', async () => {
  const { tools } = await serveFile(FILE);
  const signatures = tools.map(
    ({ name, inputSchema: { properties, required = [] }, annotations }) => {
      const names = Object.keys(properties).map((key) =>
        required.includes(key) ? key : `${key}?`,
      );
      return `${name} {${names.join(', ')}}${annotations.readOnlyHint ? '' : ' writes'}`;
    },
  );
  expect(signatures).toEqual([
    'query_site_info {sn}',
    'search_sites {page, size, keyword?}',
    'query_sim_card {giccid}',
    'search_sim_cards {page, size, status?, platform?}',
    'query_power_flow {sn, date}',
    'query_alarm_statistics {date?}',
    'query_shutdown_statistics {date}',
    'create_feedback {title, type, priority, description} writes',
    'query_feedback_history {}',
  ]);
});

test('answers with no set-up, and writes no file', async () => {
  const files = () => readdirSync(FOLDER, { recursive: true });
  const before = files();
  const { rows, result, failure } = await serveFile(FILE, NO_PLANE);
  expect(await failure('query_feedback_history')).toContain(
    'Set PLANE_WORKSPACE, PLANE_PROJECT, PLANE_API_KEY',
  );
  expect(await failure('create_feedback', FEEDBACK)).toContain('PLANE_API_KEY');

  const [site] = await rows('query_site_info', { sn: 'abc123' });
  expect(site).toMatchObject({ sn: 'ABC123', firmware_version: '2.4.1', current_alarm: 'E102' });
  expect(site).not.toHaveProperty('installer_code');
  for (const page of ['docs/alarms.md', 'docs/zh/alarms.md']) {
    expect(read(page)).toContain('## E102');
  }
  expect(await rows('query_sim_card', { giccid: site.giccid })).toMatchObject([{ sn: 'ABC123' }]);
  expect(await result('search_sites', { page: 1, size: 5, keyword: '深圳' })).toMatchObject({
    total: 24,
    rows: { length: 5 },
  });
  expect(await rows('query_power_flow', { sn: 'ABC123', date: localDate(0) })).toHaveLength(24);
  expect(await rows('query_alarm_statistics')).toContainEqual(
    expect.objectContaining({ code: 'E102', active: 6 }),
  );
  expect(await rows('query_shutdown_statistics', { date: localDate(0) })).toHaveLength(3);
  expect(await failure('query_shutdown_statistics', { date: '2030-02-30' })).toContain(
    'a real date',
  );
  expect(await failure('search_sites', { page: 1, size: 5, keywrod: 'x' })).toContain('keywrod');
  expect(files()).toEqual(before);
});

test('takes arguments as models send them', async () => {
  const { result } = await serveFile(FILE);
  const page = { page: 1, size: 2 };
  for (const [name, sloppy, clean] of [
    ['query_site_info', { sn: ' abc123 ' }, { sn: 'ABC123' }],
    ['search_sites', { page: '1', size: '2', keyword: 123 }, { ...page, keyword: '123' }],
    [
      'search_sim_cards',
      { ...page, status: 'Active', platform: '' },
      { ...page, status: 'active' },
    ],
    ['query_alarm_statistics', { date: '' }, {}],
    ['query_shutdown_statistics', { date: 'today' }, { date: localDate(0) }],
  ]) {
    const expected = await result(name, clean);
    expect(expected.rows).not.toEqual([]);
    expect(await result(name, sloppy)).toEqual(expected);
  }
});

test('gives the same answers on PostgreSQL, with only the source changed', async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.remove);
  await postgres.sql(read('data/days.postgres.sql') + read('data/fleet.sql'));
  const file = load(read('toolbox.yaml'));
  file.sources.fleet = postgres.source;
  const changed = join(tempFolder({ 'toolbox.yaml': dump(file) }), 'toolbox.yaml');
  const [onSqlite, onPostgres] = await Promise.all([serveFile(FILE), serveFile(changed)]);
  const date = localDate(3);
  for (const call of [
    ['query_site_info', { sn: 'ABC123' }],
    ['search_sites', { page: 2, size: 10 }],
    ['search_sites', { page: 1, size: 10, keyword: 'munich' }],
    ['query_sim_card', { giccid: '89000000000000001023' }],
    ['search_sim_cards', { page: 1, size: 3, status: 'active', platform: 'roaming' }],
    ['query_power_flow', { sn: 'ABC123', date }],
    ['query_alarm_statistics', { date }],
    ['query_shutdown_statistics', { date }],
  ]) {
    const expected = await onSqlite.result(...call);
    expect(expected.rows).not.toEqual([]);
    expect(await onPostgres.result(...call)).toEqual(expected);
  }
}, 60_000);

test('files feedback in Plane as text, and lists it', async () => {
  const plane = await startPlane({ requestsPerMinute: 2 });
  const { rows, result, failure } = await serveFile(FILE, plane.env);
  const description = '<img src=x onerror="a()"> & :title\r\nnext\n\n第二段';
  const row = { number: 1, title: '[bug] 风扇 <坏了>', priority: 'high', status: 'pending' };
  expect(await rows('create_feedback', { ...FEEDBACK, description })).toMatchObject([row]);
  expect(plane.items[0].issue_detail.description_html).toBe(
    '<p>&lt;img src=x onerror=&quot;a()&quot;&gt; &amp; :title<br>next</p><p>第二段</p>',
  );
  for (let n = 0; n < 104; n++) plane.create({ name: `Item ${n}` });
  expect(await result('query_feedback_history')).toMatchObject({
    total: 105,
    rows: { length: 100 },
    note: expect.stringContaining('5 more'),
  });
  expect(await failure('query_feedback_history')).toMatch(/429\. Try again in \d+ s/);
  expect(plane.requests.map(({ method }) => method)).toEqual(['POST', 'GET', 'GET']);
});

test("pages through Plane's intake, and says when the key is wrong", async () => {
  const plane = await startPlane();
  for (const name of 'abcde') plane.create({ name });
  const { feedback } = load(read('toolbox.yaml')).sources;
  const tools = { list: { intake: 'list', paged: true, fields: ['title'] } };
  const { result } = await serveTools(feedback, tools, plane.env);
  expect(await result('list', { page: 2, size: 2 })).toMatchObject({
    total: 5,
    rows: [{ title: 'c' }, { title: 'b' }],
  });
  const { failure } = await serveTools(feedback, tools, { ...plane.env, PLANE_API_KEY: 'expired' });
  expect(await failure('list')).toContain('does not accept the credentials');
});

test('passes the conformance scenarios, answers over HTTP and stops when told', async () => {
  const { url, child, ended } = await startHttpServer(['toolbox', FILE]);
  expect(await conformanceFailures(url)).toEqual([]);
  const { call } = await httpPeer(url);
  expect((await call('query_site_info', { sn: 'ABC123' })).text).toContain('2.4.1');
  child.kill('SIGTERM');
  expect((await ended).code).toBe(0);
}, 60_000);
