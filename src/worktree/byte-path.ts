/**
 * A path with one character for each of its bytes, as git's output is in `latin1`. A file's name need not be
 * UTF-8, and once decoded as that it would name no file.
 */
export type BytePath = string;

export const asBytes = { encoding: 'latin1' } as const;

export function bytesOf(text: string): BytePath {
  return Buffer.from(text).toString('latin1');
}

export function textOf(path: BytePath): string {
  return Buffer.from(path, 'latin1').toString();
}

/** What to hand to `fs`. */
export function fileAt(root: string, path: BytePath): string | Buffer {
  // This runs for every file of a worktree, and a buffer for each would cost as much as the call that it is for.
  return /[\x80-\xff]/.test(path) ? Buffer.from(`${bytesOf(root)}/${path}`, 'latin1') : `${root}/${path}`;
}

/** What to hand to git's `-z --stdin`. */
export function nulSeparated(paths: BytePath[]): Buffer {
  return Buffer.from(`${paths.join('\0')}\0`, 'latin1');
}

/** A path and the folders above it. */
export function withParents(path: string): string[] {
  return path.split('/').map((_, depth, parts) => parts.slice(0, depth + 1).join('/'));
}
