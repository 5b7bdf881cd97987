// A large page takes seconds to convert, and an odd one far longer. So a worker does it, which
// holds up nothing and can be ended.
import { parentPort, workerData } from 'node:worker_threads';
import type { ElementNode, Node, TextNode } from '@mdream/js';
import { inWorker } from '../../in-worker.ts';

interface Page {
  html: string;
  url: string;
}

const MAX_HEAP_MB = 400;
const EXTRAS = ['title', 'nav', 'svg', 'template'];

function isMain({ name, attributes }: ElementNode): boolean {
  return name === 'main' || attributes?.role === 'main';
}

function isExtra({ name, attributes }: ElementNode): boolean {
  return EXTRAS.includes(name) || Boolean(attributes?.src?.startsWith('data:'));
}

function isWithin(node: Node | null | undefined, fits: (element: ElementNode) => boolean): boolean {
  return node ? fits(node as ElementNode) || isWithin(node.parent, fits) : false;
}

async function convert({ html, url }: Page): Promise<string> {
  const { htmlToMarkdown } = await import('@mdream/js/core');
  let title: string | undefined;

  function textOf(isWanted: (node: Node) => boolean): string {
    function beforeNodeProcess({ node }: { node: Node }): { skip: boolean } {
      const isTitle = node.parent?.name === 'title' && node.parent.parent?.name !== 'svg';
      if (isTitle) title ??= (node as TextNode).value?.trim();
      return { skip: isWithin(node, isExtra) || !isWanted(node) };
    }
    // The model can follow only a whole link.
    function processAttributes({ attributes }: ElementNode): void {
      if (attributes.href) attributes.href = URL.parse(attributes.href, url)?.href ?? '';
    }
    return htmlToMarkdown(html, {
      origin: url,
      plugins: [{ beforeNodeProcess, processAttributes }],
    });
  }

  const markdown = textOf((node) => isWithin(node, isMain)) || textOf(() => true);
  return title ? `[${title}]\n\n${markdown}` : markdown;
}

export function toMarkdown(page: Page, signal: AbortSignal): Promise<string> {
  const resourceLimits = { maxOldGenerationSizeMb: MAX_HEAP_MB };
  return inWorker(import.meta.filename, { workerData: { page }, resourceLimits }, signal);
}

if (workerData?.page) void convert(workerData.page).then((text) => parentPort?.postMessage(text));
