import { existsSync } from 'node:fs';
import { cp, lstat, readdir, readFile, realpath, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { glob } from 'tinyglobby';
import { secretsGiven } from '../redact/known-secrets.js';
import { stampOf } from './inventory.js';
import { listAdded } from './scan.js';

const largestSecretFile = 256 * 1024;

/** The files and folders of the user's checkout that a `copy` setting names. */
export async function findCopies(checkout: string, patterns: string[]): Promise<string[]> {
  const named = patterns.filter((pattern) => existsSync(join(checkout, pattern)));
  const globs = patterns.filter((pattern) => !named.includes(pattern));
  const ignore = ['**/.git/**', '**/node_modules/**'];
  const matched = globs.length === 0 ? [] : await glob(globs, { cwd: checkout, dot: true, ignore });
  return [...new Set([...named, ...matched].map((path) => path.replace(/^\.\/|\/+$/g, '')))];
}

/** Copies what the worktree does not have, and returns those paths. A tracked file stays as it was committed. */
export async function copyInto(worktree: string, checkout: string, paths: string[]): Promise<string[]> {
  const copied: string[] = [];
  for (const path of paths) {
    const [from, to] = [join(checkout, path), join(worktree, path)];
    if (!(await staysInside(worktree, dirname(to)))) continue;
    const present = await lstat(to).catch(() => undefined);
    if (present === undefined) {
      // The content, not a link to it: a write through a link would reach the user's checkout.
      await cp(await realpath(from), to, { recursive: true, verbatimSymlinks: true });
      copied.push(path);
    } else if (present.isDirectory() && (await stat(from)).isDirectory()) {
      const inside = (await readdir(from)).filter((name) => existsSync(join(from, name)));
      const below = inside.map((name) => join(path, name));
      copied.push(...(await copyInto(worktree, checkout, below)));
    }
  }
  return copied;
}

/** Changes when any of the files to copy does. */
export async function stampOfCopies(checkout: string, paths: string[]): Promise<string[]> {
  const stamps: string[] = [];
  for (const path of paths) {
    const file = await realpath(join(checkout, path));
    const inside = (await stat(file)).isDirectory() ? [...(await listAdded(file, new Map()))] : [];
    stamps.push(JSON.stringify([path, stampOf(file), inside]));
  }
  return stamps;
}

export async function secretsInCopies(checkout: string, paths: string[]): Promise<string[]> {
  const secrets: string[] = [];
  for (const file of paths.map((path) => join(checkout, path))) {
    const stats = await stat(file);
    if (stats.isFile() && stats.size <= largestSecretFile) secrets.push(...secretsGiven(await readFile(file, 'utf8')));
    if (stats.isDirectory() && !/\/(node_modules|\.?venv|vendor|target)$/.test(file)) {
      const inside = await glob('**', { cwd: file, dot: true, deep: 2, followSymbolicLinks: false });
      secrets.push(...(await secretsInCopies(file, inside)));
    }
  }
  return secrets;
}

/** Whether no link lies on the way. An agent's commit can add one, and the copy runs outside the sandbox. */
async function staysInside(root: string, folder: string): Promise<boolean> {
  if (folder === root) return true;
  const stats = await lstat(folder).catch(() => undefined);
  return (stats === undefined || stats.isDirectory()) && staysInside(root, dirname(folder));
}
