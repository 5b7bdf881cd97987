// The team server in this process, on the real engine and a scripted model.
import { SignJWT } from 'jose';
import { expect, onTestFinished } from 'vitest';
import { engineOptions, startServer } from '../../src/server/server.ts';
import { settingsOf } from '../../src/server/settings.ts';
import { startEngine } from '../rigs/engine.ts';
import { tempFolder } from '../rigs/folders.ts';

export const SECRET = 'a secret that is long enough to sign with';
export const JWT = { issuer: 'https://id.example.com', audience: 'belay' };
process.env.TEAM_JWT_SECRET = SECRET;

const ROLES = [
  { name: 'admin', level: 'critical', machine: true },
  { name: 'developer', level: 'medium', machine: true },
];

export function claimsOf(sub, more = {}) {
  const exp = Math.floor(Date.now() / 1000) + 600;
  return { sub, iss: JWT.issuer, aud: JWT.audience, exp, ...more };
}

export function tokenOf(sub, more = {}, header = { alg: 'HS256' }, key = Buffer.from(SECRET)) {
  return new SignJWT(claimsOf(sub, more)).setProtectedHeader(header).sign(key);
}

/** Collects the frames of an event stream as `{id, kind, ...data}`. */
function framesOf(response, abort) {
  const stream = { response, frames: [], raw: '', close: () => abort.abort() };
  let read = 0;
  stream.ended = (async () => {
    let rest = '';
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      stream.raw += text;
      const blocks = (rest + text).split('\n\n');
      rest = blocks.pop();
      for (const block of blocks) {
        const [, id, kind, data] = /^id: (.+)\nevent: (.+)\ndata: ([^\n]+)$/.exec(block) ?? [];
        if (kind) stream.frames.push({ id, kind, ...JSON.parse(data) });
      }
    }
  })().catch(() => {});

  /** The next frame of this kind that `next` has not gone past. */
  async function next(kind) {
    const find = () =>
      stream.frames.findIndex((each, index) => index >= read && each.kind === kind);
    await expect.poll(find, { interval: 5, message: kind }).not.toBe(-1);
    read = find() + 1;
    return stream.frames[read - 1];
  }
  const all = (kind) => stream.frames.filter((frame) => frame.kind === kind);
  const text = () => all('text').reduce((whole, frame) => whole + frame.text, '');
  return Object.assign(stream, { next, all, text });
}

export function clientOf(url, token, always = {}) {
  function request(method, path, body, headers, signal) {
    return fetch(url + path, {
      method,
      signal,
      body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...always,
        ...headers,
      },
    });
  }

  async function call(method, path, body, headers) {
    const response = await request(method, path, body, headers);
    const isJson = response.headers.get('content-type')?.includes('json');
    const reply = await (isJson ? response.json() : response.text());
    return { status: response.status, headers: response.headers, body: reply, ...reply.error };
  }

  async function stream(method, path, body, headers) {
    const abort = new AbortController();
    onTestFinished(() => abort.abort());
    const accept = { accept: 'text/event-stream', ...headers };
    const response = await request(method, path, body, accept, abort.signal);
    expect(response.status).toBe(200);
    return framesOf(response, abort);
  }

  /** A new conversation, or the one with this id. */
  async function chat(id) {
    id ??= (await call('POST', '/conversations', {})).body.id;
    const path = `/conversations/${id}`;
    return {
      id,
      path,
      read: (query = '') => call('GET', path + query),
      post: (action, body, headers) => call('POST', `${path}/${action}`, body, headers),
      send: (text, more) => stream('POST', `${path}/messages`, { text, ...more }),
      follow: (after) =>
        stream('GET', `${path}/events`, undefined, after && { 'last-event-id': after }),
      answer: ({ approval }, body = { approved: true }) =>
        call('POST', `${path}/approvals/${approval}`, body),
    };
  }
  return { token, request, call, stream, chat };
}

/** `server` is what server.json would hold, and all else is for `startEngine`. */
export async function startTeam({ server: given, files, ...engineGiven } = {}) {
  const folder = tempFolder(files);
  const jwt = { ...JWT, secret: '${TEAM_JWT_SECRET}' };
  const limits = { shutdownSeconds: 0, ...given?.limits };
  const value = { port: 0, jwt, roles: ROLES, folder, ...given, limits };
  const settings = settingsOf('server.json', { value });
  const engine = await startEngine({ ...engineOptions(settings), ...engineGiven });

  async function instanceOn(belay) {
    const server = await startServer(belay, settings);
    onTestFinished(() => server.close());
    const as = async (user, ...roles) => clientOf(server.url, await tokenOf(user, { roles }));
    return { ...server, belay, as };
  }
  return {
    ...engine,
    ...(await instanceOn(engine.belay)),
    folder,
    /** Another instance on the same store. */
    another: async () => instanceOn((await engine.openWindow()).belay),
  };
}
