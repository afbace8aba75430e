import type { Stats } from 'node:fs';
import { lstat, readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, parse, relative, resolve } from 'node:path';
import { glob, isDynamicPattern } from 'tinyglobby';
import { refuse } from '../../config/bad-input.js';
import { expandHome } from '../../config/repository-path.js';
import { nearest } from '../../config/suggest.js';
import { messageOf } from '../../error/swarm-error.js';

export const TASK_EXTENSION = /\.(?:md|markdown|txt)$/i;
const README = /^readme(?:[._-][a-z]{2}(?:[_-][a-z]{2})?)?(?:\.(?:md|markdown|txt))?$/i;
const LEFT_BY_EDITOR = /^\.|^~\$|^#.*#$|~$|\.(?:bak|orig|swp|tmp)$/i;
const naturally = new Intl.Collator('en', { numeric: true }).compare;

/** The absolute paths of the task files that `arg`, one of `args`, stands for. */
export async function findFiles(arg: string, args: string[], cwd: string): Promise<string[]> {
  if (arg.trim() === '') refuse(undefined, 'an argument is empty', 'Name a task file or folder');
  const path = locate(arg, cwd);
  const stats = await statIfThere(path);
  if (stats === undefined) return expandGlob(path, cwd);
  if (stats.isDirectory()) return listFolder(path, cwd);
  // The shell has already expanded tasks/*.md, so the only sign of a glob is a neighbour among the arguments.
  const amongOthers = (): boolean =>
    args.map((other) => locate(other, cwd)).some((other) => other !== path && dirname(other) === dirname(path));
  return isNoTask(basename(path)) && amongOthers() ? [] : [path];
}

export function locate(arg: string, cwd: string): string {
  return resolve(cwd, expandHome(arg));
}

export function shownPath(path: string, cwd: string): string {
  const below = relative(cwd, path);
  return below.startsWith('..') ? path : below || '.';
}

/** Throws, with a suggestion, unless something is at `path`. */
export async function assertExists(path: string, cwd: string): Promise<void> {
  if (await lstat(path).catch(() => undefined)) return;
  const { folder, rest } = await splitAtMissing(path);
  const [name = '', ...below] = rest;
  const names = await readdir(folder).catch(() => []);
  const match = names.find((other) => parse(other).name === name) ?? nearest(name, names);
  const message = below.length > 0 ? `no such folder: ${shownPath(join(folder, name), cwd)}` : 'no such file or folder';
  const guess = match && `Did you mean "${shownPath(join(folder, match, ...below), cwd)}"?`;
  refuse(shownPath(path, cwd), message, guess ?? 'Name a task file, a folder or a glob, such as tasks/fix-login.md');
}

async function listFolder(folder: string, cwd: string): Promise<string[]> {
  const names = await readdir(folder).catch((error: unknown) =>
    refuse(shownPath(folder, cwd), `the folder cannot be read (${messageOf(error)})`, 'Check its permissions'),
  );
  const tasks = names.filter((name) => TASK_EXTENSION.test(name) && !isNoTask(name));
  const paths = tasks.sort(naturally).map((name) => join(folder, name));
  // A broken link stays in, to be reported: it was meant as a task.
  const stats = await Promise.all(paths.map(statIfThere));
  return paths.filter((_, index) => !stats[index]?.isDirectory());
}

async function expandGlob(path: string, cwd: string): Promise<string[]> {
  // Folders that exist are taken literally, whatever characters their names hold.
  const { folder, rest } = await splitAtMissing(path);
  const pattern = rest.join('/');
  const ignore = '**/node_modules/**';
  const matches = await glob(pattern, { cwd: folder, absolute: true, expandDirectories: false, ignore });
  // "fix [v2].md" is a mistyped name far more often than a glob that matches nothing.
  const isGlob = /[*?]|\{.*,/.test(rest[0] ?? '') || (isDynamicPattern(pattern) && matches.length > 0);
  if (!isGlob) return assertExists(path, cwd).then(() => [path]);
  const namesExtension = /\.(?:\w+|\{[\w,]+\})$/.test(pattern);
  return matches
    .filter((match) => (namesExtension || TASK_EXTENSION.test(match)) && !isNoTask(basename(match)))
    .sort(naturally);
}

async function splitAtMissing(path: string): Promise<{ folder: string; rest: string[] }> {
  const rest = [basename(path)];
  let folder = dirname(path);
  while (folder !== dirname(folder) && !(await statIfThere(folder))?.isDirectory()) {
    rest.unshift(basename(folder));
    folder = dirname(folder);
  }
  return { folder, rest };
}

/** A README, or what an editor leaves beside the tasks. */
export function isNoTask(name: string): boolean {
  return README.test(name) || LEFT_BY_EDITOR.test(name);
}

function statIfThere(path: string): Promise<Stats | undefined> {
  return stat(path).catch(() => undefined);
}
