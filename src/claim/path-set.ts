interface SuffixNode {
  paths: string[];
  children?: Map<string, SuffixNode>;
}

/** Paths that can be looked up whole or by their last segments, at a cost that does not grow with their number. */
export class PathSet {
  readonly #paths: Set<string>;
  readonly #root: SuffixNode;
  readonly #base?: PathSet;

  /** It also finds the paths of `base`, without copying them. */
  constructor(paths: Iterable<string>, base?: PathSet) {
    this.#paths = new Set([...paths].filter((path) => !base?.has(path)));
    this.#root = { paths: [...this.#paths] };
    this.#base = base;
  }

  /** Without the base's. */
  get all(): readonly string[] {
    return this.#root.paths;
  }

  has(path: string): boolean {
    return this.#paths.has(path) || this.#base?.has(path) === true;
  }

  /** `b/c.ts` finds `b/c.ts` and `a/b/c.ts`, but not `ab/c.ts`. */
  endingWith(suffix: string): readonly string[] {
    const [inBase = [], own] = [this.#base?.endingWith(suffix), this.#ownEndingWith(suffix)];
    if (inBase.length === 0) return own;
    return own.length === 0 ? inBase : [...inBase, ...own];
  }

  #ownEndingWith(suffix: string): readonly string[] {
    let node: SuffixNode | undefined = this.#root;
    for (const [depth, segment] of suffix.split('/').reverse().entries()) {
      node.children ??= groupBySegment(node.paths, depth);
      node = node.children.get(segment);
      if (node === undefined) return [];
    }
    return node.paths;
  }
}

/** Every folder above these paths, without a trailing slash. */
export function foldersOf(paths: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) {
    for (let folder = parentOf(path); folder !== '' && !folders.has(folder); folder = parentOf(folder)) {
      folders.add(folder);
    }
  }
  return folders;
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function baseOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

function groupBySegment(paths: string[], depth: number): Map<string, SuffixNode> {
  const groups = new Map<string, SuffixNode>();
  for (const path of paths) {
    const segment = depth === 0 ? baseOf(path) : path.split('/').at(-1 - depth);
    if (segment === undefined) continue;
    const group = groups.get(segment);
    if (group) group.paths.push(path);
    else groups.set(segment, { paths: [path] });
  }
  return groups;
}
