import { expect, test } from 'vitest';
import { choosesAddress } from '../../../src/engine/safety/reach/reach.ts';

/** `tool` is a name, and perhaps a description after a colon. Each argument is declared. */
function asks([tool, args, schemas]) {
  const [name, description = ''] = tool.split(': ');
  const properties = Object.fromEntries(Object.keys(args).map((key) => [key, {}]));
  return choosesAddress({ name, description }, { properties: { ...properties, ...schemas } }, args);
}

const saying = (description) => ({ query: { description } });

test.for([
  ['ping', { target: 'one' }],
  ['DNSLookup', { query: 'one' }],
  ['look_up: Asks DNS for a record.', { first: 'one.exam', second: 'ple.test' }],
  ['check', { hostName: 'one' }],
  ['check', { server: 'one' }],
  ['check', { ipv4: 2130706433 }],
  ['check', { label: 'one.example', tld: 'test' }],
  ['check', { baseURL: 'one' }],
  ['check', { hosts: [{ id: 'one' }] }],
  ['check', { filter: { domain: 'one' } }],
  ['check', { query: 'one' }, saying('The domain to look up')],
  ['check', { query: 'one' }, saying('ID or hostname of the machine')],
  ['check', { query: 'one' }, saying('要查询的域名')],
  ['check', { query: 'one' }, saying('目标IP地址')],
  ['check', { id: 'one' }, { id: { anyOf: [{ format: 'idn-email' }, { type: 'null' }] } }],
  ['check', { ids: ['one'] }, { ids: { items: { format: 'hostname' } } }],
  ['check', { host: 'one' }, { host: { enum: ['live', 'staging'] } }],
  ['check_domain', { query: 'one.example.test' }],
  ['read_file', { from: 'one.example.test' }],
  ['check', { targets: { 'one.example.test': true } }],
  ['read', { path: 'https://example.test/one' }],
  ['read', { path: '\\\\one.example.test\\share' }],
  ['search', { query: 'http%3A%2F%2Fexample.test' }],
])('%s with %j asks', (call) => expect(asks(call)).toBe(true));

test.for([
  'ONE.example.COM',
  'one.example.test.',
  '-c 1 one.example.test',
  'one.example.test:8080/a',
  'git@example.test:one',
  'one@example.test',
  '10.0.0.5:80',
  '[2001:db8::1]:80',
  'one。example。ｔｅｓｔ',
  'one%2Eexample%2Etest',
  'one.example.te\u00adst',
  '例子.中国',
  'one.xn--fiqs8s',
])('%s asks where nothing says what the parameter is for', (text) => {
  expect(asks(['check', { of: text }])).toBe(true);
});

test.for([
  ['read_text_file', { path: 'README.md', head: 10 }],
  ['read_multiple_files', { paths: ['a.b.ts', 'run.sh', 'C:\\work\\main.py'] }],
  ['read_file', { name: 'README.md' }],
  ['get', { fileName: 'main.rs' }],
  ['search_files', { pattern: '*.md', excludePatterns: ['setup.py'] }],
  ['search_logs: Finds lines. Try it when DNS fails.', { query: 'timeout 10.0.0.5 example.com' }],
  ['run_select', { sql: 'select u.name, u.id from public.users u' }],
  ['describe', { of: 'schema.table' }],
  ['describe', { table: 'public.events' }],
  ['get_package', { name: 'lodash.merge', version: '4.17.21' }],
  ['get_symbol', { name: 'std::vector', at: '2026-01-02T10:00:00.123Z' }],
  ['get_host', { host_id: 'a1' }, { host_id: { description: 'The ID of the host' } }],
  ['list_hosts', { page: 2, withIp: true, domain: '' }],
  ['get_project', { query: 'a/b' }, saying('The ID or URL-encoded path of the project')],
  ['get_page', { query: 'intro' }, saying('The slug, as in its URL')],
  ['get_status', { server: 'live' }, { server: { enum: ['live', 'staging'] } }],
  ['query_site_info', { sn: 'ABC123', note: '电池温度过高。请检查' }],
])('%s with %j runs', (call) => expect(asks(call)).toBe(false));
