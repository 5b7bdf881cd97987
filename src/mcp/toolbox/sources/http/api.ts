// Any HTTP API that answers in JSON.
import { isObject } from '../../../../engine/is-object.ts';
import { pathSegment } from '../../../../engine/sources/web/path-segment.ts';
import { checkRequestCredentials } from '../../file/credentials.ts';
import { Mistake } from '../../file/mistake.ts';
import type { HttpTool, SourceOf } from '../../file/schema.ts';
import type { Arguments } from '../../parameters.ts';
import { collect, type Outcome, type Row } from '../../rows.ts';
import { fill, fillText, placeholderIn, type Use, usesIn, usesInText } from '../../template.ts';
import { valueAt } from '../../values.ts';
import type { Call, Kind } from '../kind.ts';
import { requestJson, urlOf } from './request.ts';

type HttpSource = SourceOf<'http'>;

function usesOf({ path, query, headers, body }: HttpTool): Use[] {
  return [...usesInText({ path }), ...usesIn({ query, headers, body })];
}

function addressOf(source: HttpSource, tool: HttpTool, args: Arguments): URL {
  const url = urlOf(source.url, fillText(tool.path, args, pathSegment));
  for (const [name, template] of Object.entries(tool.query ?? {})) {
    for (const value of [fill(template, args) ?? []].flat()) {
      url.searchParams.append(name, String(value));
    }
  }
  return url;
}

function headersOf(source: HttpSource, tool: HttpTool, args: Arguments): Headers {
  const headers = new Headers();
  for (const [name, template] of Object.entries({ ...source.headers, ...tool.headers })) {
    const parameter = placeholderIn(tool.headers?.[name]);
    if (!parameter) headers.set(name, String(template));
    else if (args[parameter] !== undefined) {
      const value = String(args[parameter]).toWellFormed();
      headers.set(name, value.replace(/[^ -$&-~]+/g, encodeURIComponent));
    }
  }
  return headers;
}

/** In a header, they are also sent after a redirect within the origin. */
function moveCredentials(url: URL, headers: Headers): void {
  if (!url.username && !url.password) return;
  const pair = decodeURIComponent(`${url.username}:${url.password}`);
  headers.set('authorization', `Basic ${Buffer.from(pair).toString('base64')}`);
  url.username = url.password = '';
}

function rowsIn(reply: unknown, { rows: path }: HttpTool): Row[] {
  const found = path ? valueAt(reply, path) : reply;
  if (path && reply !== undefined && found === undefined) {
    const keys = isObject(reply) ? ` It has: ${Object.keys(reply).join(', ')}.` : '';
    throw new Error(`The reply has no "${path}".${keys}`);
  }
  return [found ?? []].flat().map((each) => (isObject(each) ? each : { value: each }));
}

async function run(source: HttpSource, tool: HttpTool, call: Call): Promise<Outcome> {
  const { args, page, limits, signal } = call;
  const url = addressOf(source, tool, args);
  const headers = headersOf(source, tool, args);
  moveCredentials(url, headers);
  const reply = await requestJson(url, {
    method: tool.method,
    headers,
    body: fill(tool.body, args),
    signal,
  });

  const rows = rowsIn(reply, tool);
  const stated = tool.total ? Number(valueAt(reply, tool.total) ?? NaN) : NaN;
  const total = Number.isFinite(stated) ? stated : undefined;
  if (!page) {
    const outcome = collect(rows, limits);
    return { ...outcome, total: total ?? (outcome.stoppedBy && rows.length) };
  }
  const apiPages = usesOf(tool).some(({ name }) => name === 'page' || name === 'offset');
  if (apiPages) return { ...collect(rows, limits), total };
  const part = rows.slice(page.offset, page.offset + page.size);
  return { ...collect(part, limits), total: total ?? rows.length };
}

export const http: Kind<HttpSource, HttpTool> = {
  check(tool) {
    const { method, path, query, headers, body, writes } = tool;
    if (method === 'POST' && writes === undefined) {
      throw new Mistake(['method'], 'Add "writes: true", or "writes: false" if this only reads');
    }
    if (method !== 'GET' && method !== 'POST' && !writes) {
      throw new Mistake(['method'], 'This changes data, so it needs "writes: true"');
    }
    if (method === 'GET' && body !== undefined) throw new Mistake(['body'], 'A GET has no body');
    checkRequestCredentials({ path, query, headers, body });
    return usesOf(tool);
  },

  open: async (source) => ({ run: (tool, call) => run(source, tool, call) }),
};
