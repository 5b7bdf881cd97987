import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import iconv from 'iconv-lite';
import { expect, onTestFinished, test } from 'vitest';
import { fetchUrl } from '../../../../src/engine/sources/web/fetch-url.ts';
import { toMarkdown } from '../../../../src/engine/sources/web/markdown.ts';
import { cliProject } from '../../../rigs/cli.ts';
import { startEngine, toolMessages } from '../../../rigs/engine.ts';

const fetching = (url) => ['call_tool', { name: 'fetch_url', arguments: { url } }];
const DONE = { text: 'Done.' };

/** `pages` maps a path to a status, headers and a body. */
async function startSite(pages) {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(request.url);
    const [status, headers, body] = pages[request.url] ?? [404, {}, 'no such page'];
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  return { host, url: `http://${host}`, seen };
}

async function fetched(page) {
  const site = await startSite({ '/a/page': page });
  const settings = { permissions: { allow: [`fetch_url ${site.host}`] } };
  const { chat, model } = await startEngine({ settings });
  model.script({ calls: [fetching(`${site.url}/a/page`)] }, DONE);
  await chat.turn('go');
  return toolMessages(model)[0].replaceAll(site.url, 'SITE');
}

test('a page comes as Markdown, with whole links and without its menus or scripts', async () => {
  const html = `<!DOCTYPE html><html><head><title>告警手册</title><meta charset="gbk"></head><body>
    <nav><a href="/">Menu</a></nav><script>track()</script>
    <h1>电池温度过高的处理方法</h1><p>See <a href="../b?x=1&amp;y=2">the steps</a>.</p>
    <pre><code>if (a &lt; b)\n  stop();</code></pre></body></html>`;
  expect(await fetched([200, { 'content-type': 'text/html' }, iconv.encode(html, 'gbk')])).toBe(
    '[告警手册]\n\n# 电池温度过高的处理方法\n\nSee [the steps](SITE/b?x=1&y=2).\n\n```\nif (a < b)\n  stop();\n```',
  );
});

test.each([
  ['JSON', [200, { 'content-type': 'application/json' }, '{"a":"<b>"}'], /^\{"a":"<b>"\}$/],
  ['no content', [204, {}], /no output/],
  ['an error', [503, {}, 'busy'], /^\[HTTP 503\]\nbusy$/],
  ['a picture', [200, { 'content-type': 'image/png' }, Buffer.alloc(9)], /image\/png, not text/],
  ['a huge file', [200, {}, Buffer.alloc(33 * 2 ** 20, 'x')], /larger than 32 MB/],
  ['a packed text', [200, { 'content-encoding': 'gzip' }, gzipSync('text')], /^text$/],
  [
    'a huge packed text',
    [200, { 'content-encoding': 'gzip' }, gzipSync(Buffer.alloc(34e6, 'x'))],
    /larger than 32 MB/,
  ],
  [
    'a type given twice',
    [200, { 'content-type': 'text/html, text/html' }, 'a <b>b</b>'],
    /^a \*\*b\*\*$/,
  ],
  ['a redirect loop', [302, { location: 'page' }], /redirects more than 10 times/],
])('%s is told as what it is', async (_, page, told) => {
  expect(await fetched(page)).toMatch(told);
});

test('the built command line gives the main part of a page alone', async () => {
  const html = '<title>T</title><p>Ad</p><div role="main"><nav>Menu</nav><p>Text</p></div>Foot';
  const site = await startSite({ '/': [200, { 'content-type': 'text/html' }, html] });
  const { model, run } = await cliProject();
  model.script({ calls: [fetching(site.url)] }, DONE);
  await run(['run', '--allow', `fetch_url ${site.host}`, 'go']);
  expect(toolMessages(model)).toEqual(['[T]\n\nText']);
});

test('a page that takes long to convert can be stopped', async () => {
  const page = { html: '<blockquote>a<br>'.repeat(300_000), url: 'http://127.0.0.1/' };
  await expect(toMarkdown(page, AbortSignal.timeout(200))).rejects.toThrow('aborted');
});

test('two hosts that redirect to each other are given up', async () => {
  const pages = {};
  const one = await startSite(pages);
  const other = await startSite({ '/': [302, { location: one.url }] });
  pages['/'] = [302, { location: other.url }];
  const settings = { permissions: { allow: ['fetch_url 127.0.0.1'] } };
  const { chat, model } = await startEngine({ settings });
  model.script({ calls: [fetching(one.url)] }, DONE);
  await chat.turn('go');
  expect(toolMessages(model)[0]).toContain('redirects more than 10 times');
});

test('it asks once for each host, also after a redirect', async () => {
  const other = await startSite({ '/end': [200, {}, 'arrived'] });
  const site = await startSite({
    '/one': [301, { location: '/two' }],
    '/two': [200, {}, 'here'],
    '/away': [302, { location: `${other.url}/end` }],
  });
  const { chat, model } = await startEngine();
  model.script(
    { calls: ['/one', '/away', '/away'].map((path) => fetching(site.url + path)) },
    DONE,
  );
  await chat.send('go');

  const first = await chat.next('approval');
  expect([first.proposal.url, first.patterns, site.seen]).toEqual([
    `${site.url}/one`,
    [`fetch_url ${site.host}`],
    [],
  ]);
  await chat.answer(first);
  const redirected = await chat.next('approval');
  expect(redirected.proposal.url).toBe(`${other.url}/end`);
  await chat.answer(redirected, { approved: false });
  const again = await chat.next('approval');
  expect(other.seen).toEqual([]);
  await chat.answer(again);
  await chat.next('done');
  expect(toolMessages(model)).toEqual([
    'here',
    expect.stringContaining('rejected'),
    `[Redirected to ${other.url}/end]\narrived`,
  ]);
});

// These are only rated. Nothing is fetched.
test.each([
  '169.254.169.254',
  '0xa9fea9fe',
  '[::ffff:169.254.169.254]',
  'Metadata.Google.Internal.',
])('a cloud’s credentials at %s are a high risk', async (host) => {
  expect((await fetchUrl.prepare({ url: `http://${host}/` })).rating.level).toBe('high');
});

test('a URL that only looks like another host’s is not taken', async () => {
  await expect(fetchUrl.prepare({ url: 'https://docs.example@other.example/' })).rejects.toThrow(
    'user',
  );
  expect(fetchUrl.parameters.safeParse({ url: 'file:///etc/passwd' }).success).toBe(false);
});
