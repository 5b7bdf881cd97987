import { MIMEType } from 'node:util';
import { NodeHtmlMarkdown } from 'node-html-markdown';
import { parse } from 'node-html-parser';
import { errorText } from '../../conversation/messages.ts';
import { httpFetch } from '../../models/http-fetch.ts';
import type { Outcome } from '../../tools/outcome.ts';
import type { Pause } from '../../tools/tool.ts';
import { encodingOf, toText } from '../files/encoding.ts';

const SECONDS = 30;
const MAX_MB = 5;
const MAX_REDIRECTS = 10;
const HEADERS = {
  accept: 'text/markdown, text/html;q=0.9, */*;q=0.5',
  'accept-encoding': 'identity',
  'user-agent': 'Belay',
};

/** Follows redirects within the host. One to another host is the rest of the call, and asks anew. */
export async function fetchPage(first: URL, stop: AbortSignal): Promise<Outcome | Pause> {
  const timeout = AbortSignal.timeout(SECONDS * 1000);
  try {
    return await follow(first, AbortSignal.any([stop, timeout]));
  } catch (error) {
    const cause = timeout.aborted ? `It took more than ${SECONDS} s.` : errorText(error);
    throw new Error(`Could not fetch ${first.href}. ${cause}`);
  }
}

async function follow(first: URL, signal: AbortSignal): Promise<Outcome | Pause> {
  const fetch = httpFetch({ beginMs: 0, silenceMs: 0 });
  let url = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const response = await fetch(url, { headers: HEADERS, signal });
    const bytes = await bodyOf(response);
    const location =
      response.status >= 300 && response.status < 400 && response.headers.get('location');
    if (!location) {
      const text = await textOf(bytes, response.headers.get('content-type'), url);
      return {
        success: response.ok,
        message: response.ok ? text : `[HTTP ${response.status}]\n${text}`,
      };
    }
    url = new URL(location, url);
    if (url.host !== first.host) return { message: `[Redirected to ${url.href}]`, rest: { url } };
  }
  throw new Error(`It redirects more than ${MAX_REDIRECTS} times.`);
}

async function bodyOf({ body }: Response): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_MB * 2 ** 20) throw new Error(`It is larger than ${MAX_MB} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function textOf(bytes: Buffer, contentType: string | null, url: URL): Promise<string> {
  const { essence } = new MIMEType(contentType ?? 'text/plain');
  const encoding = essence === 'application/pdf' ? undefined : await encodingOf(bytes);
  if (!encoding) throw new Error(`It is ${essence}, not text.`);
  const text = toText(bytes, encoding);
  return essence.includes('html') ? toMarkdown(text, url) : text;
}

function toMarkdown(html: string, url: URL): string {
  const page = parse(html);
  const content = page.querySelector('main, [role=main]') ?? page;
  for (const extra of content.querySelectorAll('nav, svg, template, img[src^="data:"]'))
    extra.remove();
  // The model can follow only a whole link.
  for (const link of content.querySelectorAll('a[href]')) {
    link.setAttribute('href', URL.parse(link.getAttribute('href') ?? '', url.href)?.href ?? '');
  }
  const title = page.querySelector('title')?.text.trim();
  const markdown = NodeHtmlMarkdown.translate(
    content.toString().replace(/^\s*<!doctype[^>]*>/i, ''),
  );
  return title ? `[${title}]\n\n${markdown}` : markdown;
}
