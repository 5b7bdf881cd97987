// Requests to `belay serve`.
import { once } from 'node:events';
import { request } from 'node:http';
import { text as textOf } from 'node:stream/consumers';

/** Not `fetch`, whose cost in this process would count as the server's latency. */
export async function open({ url }, path, { token, body, headers, method }) {
  const sent = request(url + path, {
    method: method ?? (body ? 'POST' : 'GET'),
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers },
  });
  const [response] = await once(sent.on('error', () => {}).end(JSON.stringify(body)), 'response');
  if (response.statusCode < 300) return response.setEncoding('utf8');
  throw new Error(`${path} gave ${response.statusCode}: ${await textOf(response)}`);
}

export async function call(instance, path, options) {
  return JSON.parse((await textOf(await open(instance, path, options))) || '{}');
}

export async function* framesIn(response) {
  let rest = '';
  for await (const chunk of response) {
    const blocks = (rest + chunk).split('\n\n');
    rest = blocks.pop();
    for (const block of blocks) {
      const [, id, event, data] = /^id: (.+)\nevent: (.+)\ndata: (.+)$/.exec(block) ?? [];
      if (id) yield { id, event, data: JSON.parse(data) };
    }
  }
}
