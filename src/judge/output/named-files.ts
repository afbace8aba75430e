import { posix } from 'node:path';

/**
 * The files that lines of output name. A runner gives a path from its own package, so the end of a path is enough
 * where only one file has it, or the line also names that file's folder.
 */
export function filesNamedIn(lines: string[], files: string[]): string[] {
  const byName = new Map<string, string[]>();
  for (const file of files) byName.get(posix.basename(file))?.push(file) ?? byName.set(posix.basename(file), [file]);
  const named = lines.flatMap((line) => {
    const words = line.slice(0, 2000).match(/[\p{L}\p{N}_@+./-]+/gu) ?? [];
    const parts = new Set(words.flatMap((word) => word.split('/')));
    return words.flatMap((word) => {
      const path = word.replace(/^(?:\.*\/)+/, '');
      const fitting = (byName.get(posix.basename(path)) ?? []).filter((file) => `/${file}`.endsWith(`/${path}`));
      if (fitting.length < 2) return fitting;
      const placed = fitting.filter((file) => parts.has(posix.basename(file.slice(0, -path.length))));
      return placed.length === 1 ? placed : fitting.filter((file) => file === path);
    });
  });
  return [...new Set(named)];
}
