import picomatch from 'picomatch';

type Matcher = (path: string) => boolean;

/**
 * Matches paths from the repository's root against files, folders and globs. The last pattern that matches decides,
 * and `!` excludes. Without a positive pattern, everything that is not excluded matches.
 */
export function pathMatcher(patterns: string[]): Matcher {
  const rules = patterns
    .map((pattern) => pattern.trim().normalize('NFC'))
    .filter((pattern) => pattern !== '')
    .map((pattern) => {
      const excludes = pattern.startsWith('!');
      return { excludes, matches: compile(excludes ? pattern.slice(1) : pattern) };
    });
  const firstPositive = rules.findIndex((rule) => !rule.excludes);
  // An exclusion written first would otherwise be overruled by the very pattern that it is meant to narrow.
  const ordered = firstPositive > 0 ? [...rules.slice(firstPositive), ...rules.slice(0, firstPositive)] : rules;
  return (path: string): boolean => {
    const normal = path.normalize('NFC');
    const rule = ordered.findLast(({ matches }) => matches(normal));
    return rule === undefined ? firstPositive === -1 : !rule.excludes;
  };
}

/** Matches a glob in which route names such as `[id]` and `(shop)` stand for themselves. */
function globMatcher(glob: string): Matcher {
  const routesEscaped = glob
    .replace(/(?<![?*+@!\\])\(([^()|]*)\)/g, '\\($1\\)')
    .replace(/(?<=^|\/)\[[^/*]*\](?=\/)/g, escapeBrackets);
  // In a file's name, `[ab].ts` may be a character class or a route.
  const readings = new Set([routesEscaped, escapeBrackets(routesEscaped)]);
  return picomatch([...readings], { dot: true, nonegate: true, windows: false });
}

function compile(pattern: string): Matcher {
  const name = pattern.replace(/^(?:\.?\/)+/, '').replace(/\/+$/, '');
  if (name === '' || name === '.') return (): boolean => true;
  const isOrHolds: Matcher = (path) => path === name || path.startsWith(`${name}/`);
  if (!/[*?[{(]/.test(name)) return isOrHolds;
  // `src/*` and `*.md` stop at one level; `packages/*/src` and `packages/*/` name folders.
  const inside = `${name}/**/*`;
  const endsInWildcard = name.slice(name.lastIndexOf('/') + 1).includes('*');
  const globs = pattern.endsWith('/') ? [inside] : endsInWildcard ? [name] : [name, inside];
  const matchers = [isOrHolds, ...globs.map(globMatcher)];
  return (path: string): boolean => matchers.some((matches) => matches(path));
}

function escapeBrackets(text: string): string {
  return text.replace(/(?<!\\)[[\]]/g, '\\$&');
}
