import { baseOf, parentOf } from './path-set.js';
import { isFolder, isKnown, type TreeIndex } from './tree-index.js';

/** A `word` names something in the tree, but may as well be English, as `docs` and `test` are. */
export type Shape = 'path' | 'word';

// No `log`, `env`, `map` or `lock` here: without a folder they are more often a property than a file's extension.
const fileExtension =
  /[^./]\.(?:[cm]?[jt]sx?|jsonc?|ya?ml|toml|mdx?|rst|adoc|txt|pyi?|ipynb|go|rs|rb|java|kts?|swift|scala|c|h|cc|cpp|hpp|cs|csproj|php|exs?|erl|hs|lua|dart|zig|sh|ps1|bat|sql|html?|s?css|less|vue|svelte|astro|xml|ini|cfg|conf|csv|tf|proto|graphql|prisma|gradle|svg|png|jpe?g|gif|ico|webp|pdf|snap)$/;
const wellKnownFile =
  /^(?:Dockerfile|Makefile|Gemfile|Procfile|LICENSE|CODEOWNERS|go\.mod|\.env(?:\.\w+)?|\.\w+(?:rc|ignore|config|attributes))$/;
const notAFile =
  /^(?:(?:node|next|nuxt|vue|react|express|three|d3|chart|nest|angular|ember)\.js|(?:res|resp|response|req|request|ctx|this|self|c|r)\.(?:json|html|sql|conf|cfg))$/i;

/** Whether a name can be a path at all. A name that is not in the tree must look the part: `Math.round` does not. */
export function shapeOf(name: string, index: TreeIndex): Shape | undefined {
  // A blanket such as `.` or `**/*` names nothing in particular.
  if (name.length > 1500 || !/[\p{L}\d]/u.test(name)) return undefined;
  if (!/[./]/.test(name)) {
    if (wellKnownFile.test(name)) return 'path';
    if (!isKnown(name, index)) return undefined;
    return /^[A-Z]/.test(name) && index.files.endingWith(name).length > 0 ? 'path' : 'word';
  }
  const relative = name.replace(/^\.?\//, '');
  if (isKnown(relative, index)) return name.startsWith('/') && !/\.|\/$/.test(name) ? undefined : 'path';
  if (notAFile.test(name)) return undefined;
  if (index.touchedByAlias.has(relative.toLowerCase())) return 'path';
  return looksLikePath(relative, index) ? 'path' : undefined;
}

function looksLikePath(name: string, index: TreeIndex): boolean {
  const base = baseOf(name);
  if (fileExtension.test(base) || wellKnownFile.test(base)) return true;
  if (/^\*[\w.*-]*\.\w+$|\.\{[\w, .]+\}$/.test(base)) return true;
  if (!name.includes('/')) return false;
  if (base === '' || /\.[a-z]\w{0,9}$|[*}]/.test(base) || /^\.\.\.[^/]/.test(name)) return true;
  // `bin/release` is a file; "tests/docs" and "client/server" are prose.
  return index.folders.has(parentOf(name)) && !isFolder(base, index) && /[-_\d]|\/.*\/|^(?:bin|scripts)\//.test(name);
}
