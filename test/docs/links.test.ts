import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path/posix';
import { expect, test } from 'vitest';
import { ALL_PAGES, MANUAL, tokensOf } from './pages.ts';

/** As GitHub makes it. */
const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

const linksOf = (page) =>
  tokensOf(page, 'link', 'image')
    .map(({ href }) => href)
    .filter((href) => !URL.canParse(href));

function resolves(page, link) {
  const [path, anchor] = decodeURI(link).split('#');
  const target = path ? join(dirname(page), path) : page;
  if (!existsSync(target)) return false;
  return !anchor || tokensOf(target, 'heading').map(anchorOf).includes(anchor);
}

test('each relative link and anchor resolves', () => {
  const broken = ALL_PAGES.flatMap((page) =>
    linksOf(page)
      .filter((link) => !resolves(page, link))
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test.each(['README.md', 'README.zh-CN.md'])('%s leads to each page of the manual', (readme) => {
  const pages = MANUAL.filter((page) => page.startsWith('docs/'));
  expect(pages).toContain('docs/getting-started.md');
  expect(linksOf(readme)).toEqual(expect.arrayContaining(pages));
});
