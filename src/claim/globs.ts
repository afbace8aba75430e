import braces from 'braces';
import { globMatcher } from '../config/path-patterns.js';
import type { TreeIndex } from './tree-index.js';

/** The names that `a/{b,c}.ts` stands for, each a claim of its own. */
export function expandBraces(name: string): string[] {
  const groups = name.match(/\{[^{}]*\}/g) ?? [];
  const count = groups.reduce((product, group) => product * (group.includes('..') ? 30 : group.split(',').length), 1);
  if (groups.length === 0 || count > 60 + name.length / 4) return [name];
  try {
    return braces(name.replace(/, +/g, ','), { expand: true, rangeLimit: 100 }).map((path) =>
      path.replaceAll('//', '/'),
    );
  } catch {
    return [name];
  }
}

/** The glob that a name spells, if any. Placeholders such as `<lang>` and elisions such as `.../` are wildcards too. */
export function globOf(name: string): string | undefined {
  const glob = name
    .replace(/<[\w-]+>|\{\w+\}/g, '*')
    .replace(/(?<=^|\/)\.\.\.(?=\/|$)/g, '**')
    .replace(/^\.\.\./, '**/*')
    .replace(/(?<!\[)\.\.\./g, '*');
  return /[*?]/.test(glob) ? glob : undefined;
}

/** Returns a search for touched files by glob. One report gets a budget of matches; past it, a glob finds nothing. */
export function globSearch(index: TreeIndex): (glob: string) => string[] {
  let budget = 2_000_000;
  const found = new Map<string, string[]>();
  const search = (glob: string): string[] => {
    if (budget < 0 || backtracks(glob)) return [];
    // Most files are ruled out by the glob's longest literal part, far more cheaply than by its pattern.
    const literal = glob.split(/\/?\*\*\/?|[*?]|[[{(].*/).reduce((a, b) => (b.length > a.length ? b : a));
    const candidates = index.touched.all.filter((path) => path.includes(literal));
    budget -= 200 + index.touched.all.length / 20 + candidates.length;
    return candidates.length === 0 ? [] : candidates.filter(globMatcher(glob));
  };
  return (glob: string): string[] => {
    const paths = found.get(glob) ?? search(glob);
    found.set(glob, paths);
    return paths;
  };
}

/** Each further wildcard multiplies the time that a failing match takes. */
function backtracks(glob: string): boolean {
  return glob.split(/\*+/).length > 6 || glob.split('/').some((segment) => segment.split(/\*+/).length > 4);
}
