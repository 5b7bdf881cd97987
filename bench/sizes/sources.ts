// Gives a world so many skills, rules, tools or hosts.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { launchHosts } from '../../test/rigs/sshd.ts';
import { trackerTools } from '../../test/rigs/tracker-tools.ts';
import { filesOf, many, prose } from './texts.ts';
import { CLI } from './world.ts';

const MCP_PEER = join(import.meta.dirname, '../../test/mcp/client/peers/old.mjs');

function markdown(keys, body) {
  return `---\n${keys.join('\n')}\n---\n${body}`.replaceAll('\n', '\r\n');
}

export function addSkills(world, count) {
  const skill = (n) => [
    `.agents/skills/release-${n}/SKILL.md`,
    markdown([`name: release-${n}`, `description: 发布 service${n} 的步骤`], prose(3000)),
  ];
  world.write(filesOf(count, skill));
}

export function addRules(world, count) {
  const rule = (n) => [
    `.belay/rules/area-${n}.md`,
    markdown([`globs: ["src/area-${n}/**"]`], `区域 ${n} 的金额一律用分。\n${prose(500)}`),
  ];
  world.write(filesOf(count, rule));
}

export function addScripts(world, count) {
  const script = (n) => [
    `tools/double_${n}.ts`,
    `export default {
      name: 'double_${n}', description: '把数字加倍', risk: 'safe',
      parameters: { properties: { n: { type: 'number' } } },
      run: ({ n }: { n: number }) => \`doubled to \${2 * n}\`,
    };`,
  ];
  world.writeInHome(filesOf(count, script));
}

/** At most 200 tools. The first is `list_ticket`. */
export function addMcpServer(world, count) {
  const env = { TOOLS: JSON.stringify(trackerTools().slice(0, count)) };
  world.configure({
    mcpServers: { tracker: { command: process.execPath, args: [MCP_PEER], env } },
  });
}

function addOwnServer(world, name, path) {
  const server = { command: process.execPath, args: [...process.execArgv, CLI, 'mcp', name, path] };
  world.configure({ mcpServers: { [name]: server } });
}

export function addKnowledge(world, pages) {
  const page = (n) => [`docs/${n % 20}/${n}.md`, `# 部署 service${n}\n\n${prose(3000)}`];
  world.write(filesOf(pages, page));
  addOwnServer(world, 'knowledge', join(world.folder, 'docs'));
}

export function addToolbox(world, rows) {
  const database = new DatabaseSync(join(world.folder, 'sites.db'));
  database.exec(`CREATE TABLE sites (id INTEGER PRIMARY KEY, name TEXT);
    INSERT INTO sites VALUES ${many(rows, (id) => `(${id}, '储能站 ${id}')`)}`);
  database.close();
  const sql = 'SELECT * FROM sites ORDER BY id';
  world.write({
    'toolbox.yaml': JSON.stringify({
      sources: { main: { type: 'sqlite', path: 'sites.db' } },
      tools: { list_sites: { description: '列出储能站', source: 'main', paged: true, sql } },
    }),
  });
  addOwnServer(world, 'toolbox', join(world.folder, 'toolbox.yaml'));
}

/** A web server that gives every request the same answer. Resolves to its URL. */
export async function addSite(world, type, body) {
  const server = createServer((_, response) => {
    response.writeHead(200, { 'content-type': type }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  world.onEnd(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

export async function addApi(world, operations, answer) {
  const parameters = [{ name: 'id', in: 'query', schema: { type: 'string' } }];
  const responses = { 200: { description: 'Found' } };
  const path = (n) => [
    `/things${n}`,
    { get: { operationId: `get_thing${n}`, summary: `查询第 ${n} 类资源`, parameters, responses } },
  ];
  const info = { title: 'Things', version: '1' };
  const spec = { openapi: '3.1.0', info, paths: Object.fromEntries(many(operations, path)) };
  world.writeInHome({ 'things.json': JSON.stringify(spec) });
  const baseUrl = await addSite(world, 'application/json', JSON.stringify(answer));
  world.configure({ openapi: [{ name: 'things', spec: 'things.json', baseUrl }] });
}

/** Real OpenSSH servers, from `web-0` on. */
export async function addHosts(world, count) {
  const aliases = many(count, (n) => `web-${n}`);
  const hosts = await launchHosts(aliases, { home: world.userHome });
  world.onEnd(() => Promise.all(hosts.map((host) => host.stop())));
  return hosts;
}
