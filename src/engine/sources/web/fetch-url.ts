import * as z from 'zod';
import type { Rating } from '../../conversation/events.ts';
import { anyOf } from '../../regexps.ts';
import { defineTool } from '../../tools/tool.ts';

/** Where a cloud hands out the credentials of the machine. */
const METADATA = anyOf([
  /^(169\.254\.|\[fe80:|\[::ffff:a9fe:)/, // Link-local, also when written as IPv6
  /^(100\.100\.100\.200|\[::ffff:6464:64c8\])$/, // Alibaba Cloud, likewise
  /^\[fd00:ec2:/,
  /^metadata(\.google\.internal|\.tencentyun\.com)?\.?$/,
]);

export const fetchUrl = defineTool({
  name: 'fetch_url',
  category: 'web',
  risk: 'medium',
  undeclared: true,
  description: 'Fetch a web page as Markdown, or a text file or JSON as it is.',
  inputSchema: { type: 'object', properties: { url: { type: 'string' } }, required: ['url'] },
  parameters: z.strictObject({
    url: z.url({ protocol: /^https?$/, error: 'expected an http or https URL' }).max(8000),
    // Hidden from the model. It carries the count from host to host, so that a circle ends.
    redirects: z.int().min(0).default(0),
  }),
  async prepare({ url: given, redirects }) {
    // Parsed, so that the user is shown the host that will really be contacted.
    const url = new URL(given);
    if (url.username || url.password) throw new Error('A URL cannot hold a user or a password.');
    return {
      rating: ratingOf(url),
      proposal: { kind: 'fetch', url: url.href },
      run: async ({ signal }) => (await import('./page.ts')).fetchPage(url, redirects, signal),
    };
  },
});

function ratingOf({ host, hostname }: URL): Rating {
  if (METADATA.test(hostname)) {
    return { level: 'high', reason: { code: 'fetches-credentials', args: { host } } };
  }
  return { level: 'medium', reason: { code: 'fetches', args: { host } } };
}
