import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { toString as textOf } from 'mdast-util-to-string';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { project, read } from './support/site.js';

const pages = globSync(['README.md', 'CHANGELOG.md', 'CONTRIBUTING.md', 'docs/**/*.md'], { cwd: project });

const flatten = (node) => [node, ...(node.children ?? []).flatMap(flatten)];
const parsed = new Map(pages.map((page) => [page, flatten(fromMarkdown(read(join(project, page))))]));
const nodesOf = (page) => parsed.get(page) ?? [];

const linksOf = (page) =>
  nodesOf(page)
    .filter(({ url }) => url !== undefined && !URL.canParse(url))
    .map(({ url }) => {
      const [path, anchor] = url.split('#').map(decodeURIComponent);
      return { page, url, file: path ? join(dirname(page), path) : page, anchor };
    });

/** The anchors that GitHub gives to a page's headings. */
const anchorsOf = (page) =>
  nodesOf(page)
    .filter(({ type }) => type === 'heading')
    .map((heading) =>
      textOf(heading)
        .toLowerCase()
        .replace(/[^\p{L}\p{N}_ -]/gu, '')
        .replaceAll(' ', '-'),
    );

test('every relative link leads to a file, and to a heading that it has', () => {
  const broken = pages
    .flatMap(linksOf)
    .filter(({ file, anchor }) => !existsSync(join(project, file)) || (anchor && !anchorsOf(file).includes(anchor)));
  expect(broken.map(({ page, url }) => `${page}: ${url}`)).toEqual([]);
});

test('the README links to every page', () => {
  const linked = linksOf('README.md').map(({ file }) => file);
  expect(pages.filter((page) => !linked.includes(page) && page.startsWith('docs/'))).toEqual([]);
  expect(pages).toContain('docs/settings.md');
});
