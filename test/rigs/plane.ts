// A local server that follows the documented contract of Plane's intake API.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const PRIORITIES = ['urgent', 'high', 'medium', 'low', 'none'];

/** `answer` gives `[status, body, headers]`, or never returns. A body that is text is sent as it is. */
export async function startJsonServer(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const { method, url, headers } = incoming;
    const request = { method, url, headers, body: JSON.parse((await text(incoming)) || 'null') };
    requests.push(request);
    response.on('close', () => (request.closed = true));
    const [status, body, extra] = await answer(request);
    response.writeHead(status, { 'content-type': 'application/json', ...extra });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

export async function startPlane({ requestsPerMinute = 60 } = {}) {
  const [project, key] = [randomUUID(), `plane_api_${randomUUID()}`];
  const items = [];

  function create({ name, description_html = '<p></p>', priority = 'none' } = {}) {
    if (!name || [...name].length > 255) return [400, { error: 'Name is required' }];
    if (!PRIORITIES.includes(priority)) return [400, { error: 'Invalid priority' }];
    const detail = {
      id: randomUUID(),
      sequence_id: items.length + 1,
      name,
      description_html,
      priority,
    };
    const created_at = new Date().toISOString();
    items.unshift({
      id: randomUUID(),
      issue: detail.id,
      issue_detail: detail,
      status: -2,
      created_at,
    });
    return [201, items[0]];
  }

  function list(query) {
    const size = Number(query.get('per_page') ?? 1000);
    const page = Number(/^\d+:(\d+):0$/.exec(query.get('cursor') ?? `${size}:0:0`)?.[1]);
    if (size > 1000 || Number.isNaN(page)) return [400, { error: 'Invalid paging' }];
    const listing = {
      results: items.slice(page * size, (page + 1) * size),
      total_results: items.length,
      next_cursor: `${size}:${page + 1}:0`,
      next_page_results: items.length > (page + 1) * size,
    };
    return [200, listing];
  }

  const server = await startJsonServer(({ method, url, headers, body }) => {
    const { pathname, searchParams } = new URL(url, server.url);
    if (headers['x-api-key'] !== key) return [401, { detail: 'Given API token is not valid' }];
    if (server.requests.length > requestsPerMinute) {
      const reset = Math.ceil(Date.now() / 1000) + 60;
      return [
        429,
        { error: 'Rate limit' },
        { 'x-ratelimit-remaining': 0, 'x-ratelimit-reset': reset },
      ];
    }
    if (pathname !== `/api/v1/workspaces/acme/projects/${project}/intake-issues/`) {
      return [404, { error: 'Page not found.' }];
    }
    if (method === 'POST') return create(body.issue);
    return method === 'GET' ? list(searchParams) : [405, { detail: 'Method not allowed' }];
  });
  const env = {
    PLANE_URL: server.url,
    PLANE_WORKSPACE: 'acme',
    PLANE_PROJECT: project,
    PLANE_API_KEY: key,
  };
  return { ...server, env, items, create };
}
